import { imageDimensionsFromData } from 'image-dimensions';
import type { UserItem } from './chat.ts';
import { IMAGE_TYPES, type ImagePart } from './parts.ts';

/** In base64 this is 4 MB, which is the lowest limit among the providers. */
export const MAX_IMAGE_BYTES = 3_000_000;
/** Anthropic refuses a longer side. */
export const MAX_IMAGE_SIDE = 8_000;
/** Models scale an image down to about this themselves, so more would be sent for nothing. */
export const SCALED_IMAGE_SIDE = 2_000;

export interface ImageHeader {
  mediaType: ImagePart['mediaType'];
  width: number;
  height: number;
}

/** Undefined unless the bytes begin an image in a format that models take. A file's name says nothing. */
export function imageHeader(bytes: Uint8Array): ImageHeader | undefined {
  const { type, width, height } = imageDimensionsFromData(bytes) ?? {};
  const mediaType = IMAGE_TYPES.find((known) => known === `image/${type}`);
  return mediaType && width && height ? { mediaType, width, height } : undefined;
}

export function scaledSize({ width, height }: Omit<ImageHeader, 'mediaType'>): {
  width: number;
  height: number;
} {
  const scale = Math.min(1, SCALED_IMAGE_SIDE / Math.max(width, height));
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

/** Those that were pasted or dropped, then those that were mentioned. */
export function imagesOfMessage({ images = [], attachments = [] }: UserItem): string[] {
  return [...new Set([...images, ...attachments.flatMap(({ image }) => image ?? [])])];
}
