import { nativeImage } from 'electron';
import { MAX_IMAGE_BYTES, scaledSize } from '../../shared/images.ts';

/** For a file of the project. Electron reads PNG and JPEG only; what is pasted or dropped is scaled by the page. */
export function scaleDown(bytes: Buffer): Buffer | undefined {
  const image = nativeImage.createFromBuffer(bytes);
  if (image.isEmpty()) return undefined;
  const scaled = image.resize(scaledSize(image.getSize()));
  const lossless = scaled.toPNG();
  return lossless.length <= MAX_IMAGE_BYTES ? lossless : scaled.toJPEG(85);
}
