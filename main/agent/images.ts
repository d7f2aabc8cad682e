// A chat's images. Items hold only their ids, so the bytes are stored once and never travel with an update.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { TacitError } from '../../shared/errors.ts';
import { imageHeader, MAX_IMAGE_BYTES, MAX_IMAGE_SIDE } from '../../shared/images.ts';
import { IMAGE_ID, type ImagePart } from '../../shared/parts.ts';
import { writeAtomic } from '../platform/files.ts';

interface ImagesOptions {
  /** Without one, the images last as long as the process. */
  dir?: string;
  /** Undefined for an image that it cannot read. */
  scaleDown?(bytes: Buffer): Buffer | undefined;
}

function isTooLarge(bytes: Buffer): boolean {
  const { width = 0, height = 0 } = imageHeader(bytes) ?? {};
  return bytes.length > MAX_IMAGE_BYTES || Math.max(width, height) > MAX_IMAGE_SIDE;
}

export class ChatImages {
  readonly #options: ImagesOptions;
  /** One object for each image, since that is how a model remembers which ones its server refused. */
  readonly #parts = new Map<string, ImagePart>();

  constructor(options: ImagesOptions = {}) {
    this.#options = options;
  }

  /** Resolves to the image's id. Throws, with its name, for one that a provider would refuse. */
  async keep(original: Buffer, name: string): Promise<string> {
    const { dir, scaleDown } = this.#options;
    const bytes = isTooLarge(original) ? (scaleDown?.(original) ?? original) : original;
    const header = imageHeader(bytes);
    if (!header) throw new TacitError('invalid-argument', `${name} is not a PNG, JPEG, GIF or WebP image.`);
    if (isTooLarge(bytes)) {
      const limits = `${MAX_IMAGE_BYTES / 1e6} MB, and ${MAX_IMAGE_SIDE} pixels a side`;
      throw new TacitError('limit', `${name} is larger than models take (${limits}). Make a smaller copy.`);
    }
    const id = createHash('sha256').update(bytes).digest('hex');
    if (dir) await writeAtomic(join(dir, id), bytes);
    else this.#remember(id, bytes);
    return id;
  }

  /** Undefined when its file has gone. */
  read(id: string): Buffer | undefined {
    const file = this.#options.dir && IMAGE_ID.test(id) && join(this.#options.dir, id);
    return file && existsSync(file) ? readFileSync(file) : undefined;
  }

  part(id: string): ImagePart | undefined {
    return this.#parts.get(id) ?? this.#remember(id, this.read(id));
  }

  /** Deletes those that `chat` names nowhere, such as one that was pasted and removed again. */
  deleteUnused(chat: unknown): void {
    const { dir } = this.#options;
    if (!dir || !existsSync(dir)) return;
    const json = JSON.stringify(chat);
    for (const id of readdirSync(dir)) if (!json.includes(id)) rmSync(join(dir, id), { force: true });
  }

  #remember(id: string, bytes: Buffer | undefined): ImagePart | undefined {
    const header = bytes && imageHeader(bytes);
    if (header)
      this.#parts.set(id, { type: 'image', mediaType: header.mediaType, data: bytes.toString('base64') });
    return this.#parts.get(id);
  }
}
