// What a message is made of, in a stored chat and on its way to a model.

export interface TextPart {
  type: 'text';
  text: string;
}

export const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp'] as const;

export interface ImagePart {
  type: 'image';
  mediaType: (typeof IMAGE_TYPES)[number];
  /** Base64. */
  data: string;
}

/** How a chat's items name an image: the SHA-256 of its bytes. */
export const IMAGE_ID = /^[\da-f]{64}$/;

/** What a server wants back with its reply, such as signed thinking. Only that protocol's adapter reads `data`. */
export interface StatePart {
  type: 'state';
  /** The protocol, model and server that made it. No other is sent it. */
  origin: string;
  data?: unknown;
}

export type Part = TextPart | ImagePart | StatePart;

/** A string is short for one text part. */
export type Content<Other extends Part = Part> = string | (TextPart | Other)[];

export function partsOf<Other extends Part>(content: Content<Other>): (TextPart | Other)[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

export function textIn(content: Content): string {
  return partsOf(content)
    .flatMap((part) => (part.type === 'text' && part.text ? part.text : []))
    .join('\n\n');
}

export function imagesIn(content: Content): ImagePart[] {
  return partsOf(content).filter((part) => part.type === 'image');
}

export function stateIn(content: Content): StatePart | undefined {
  return partsOf(content).find((part) => part.type === 'state');
}

export function contentOf<Other extends Part>(text: string, others: Other[] = []): Content<Other> {
  if (others.length === 0) return text;
  return text ? [{ type: 'text', text }, ...others] : others;
}
