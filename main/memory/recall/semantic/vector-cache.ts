import { setImmediate } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import { inSlices } from '../../../platform/pacing.ts';
import { createQueue } from '../../../platform/queue.ts';
import type { Collection } from '../../store/collection.ts';
import { DIGEST_LENGTH, digestOf, type PackedVector } from './vectors.ts';

/** Holds digests only: neither the text nor the id, which is made from it. */
export interface CachedVector extends PackedVector {
  idDigest: string;
  textDigest: string;
}

const FOLDER = 'vectors';
/** A file is a CRC-32 and the model's key, then for each vector its two digests, scale, length and values. */
const FILE_HEAD = 4 + DIGEST_LENGTH;
const SCALE_AT = 2 * DIGEST_LENGTH;
const LENGTH_AT = SCALE_AT + 4;
const VECTOR_HEAD = LENGTH_AT + 2;

/** Vectors are spread over 16 files, so that a save rewrites a sixteenth of them. */
export function shardOf(idDigest: string): string {
  return `${FOLDER}/${idDigest[0]}`;
}

/** One collection's vectors on disk. A file that is missing, damaged or another model's counts as empty. */
export class VectorCache {
  readonly #collection: Collection;
  readonly #inTurn = createQueue();

  constructor(collection: Collection) {
    this.#collection = collection;
  }

  /** By the digest of the id. */
  read(modelKey: string): Promise<Map<string, CachedVector>> {
    return this.#inTurn(async () => {
      const found = new Map<string, CachedVector>();
      for (const shard of await this.#collection.state.list(FOLDER).catch(() => [])) {
        const file = await this.#readShard(shard);
        if (file?.modelKey === modelKey)
          for (const vector of file.vectors) found.set(vector.idDigest, vector);
      }
      return found;
    });
  }

  /** `vectors` is called when the write's turn comes, so that it cannot bring back what was purged meanwhile. */
  write(shard: string, modelKey: string, vectors: () => CachedVector[]): Promise<void> {
    return this.#inTurn(async () => {
      // A save writes every shard, and together they would stall the event loop.
      await setImmediate();
      const current = vectors();
      if (current.length > 0) await this.#collection.state.writeCache(shard, encode(modelKey, current));
      else await this.#collection.state.remove(shard).catch(() => undefined);
    });
  }

  purge(ids: readonly string[]): Promise<void> {
    return this.#inTurn(async () => {
      const shards = await this.#collection.state.list(FOLDER);
      const digests = new Set<string>();
      if (shards.length > 0) await inSlices(ids, (id) => digests.add(digestOf(id)));
      const affected = new Set([...digests].map(shardOf));
      for (const shard of shards.filter((name) => affected.has(name))) {
        const file = await this.#readShard(shard);
        const kept = file?.vectors.filter(({ idDigest }) => !digests.has(idDigest)) ?? [];
        // Writing a cache may fail in silence, and removing one may not.
        await this.#collection.state.remove(shard);
        if (file && kept.length > 0)
          await this.#collection.state.writeCache(shard, encode(file.modelKey, kept));
      }
    });
  }

  async #readShard(shard: string): Promise<ReturnType<typeof decode>> {
    const bytes = await this.#collection.state.read(shard).catch(() => undefined);
    return bytes && decode(bytes);
  }
}

function encode(modelKey: string, vectors: CachedVector[]): Buffer {
  const bytes = Buffer.alloc(
    vectors.reduce((size, { values }) => size + VECTOR_HEAD + values.length, FILE_HEAD),
  );
  bytes.write(modelKey, 4, 'latin1');
  let at = FILE_HEAD;
  for (const { idDigest, textDigest, scale, values } of vectors) {
    bytes.write(idDigest + textDigest, at, 'latin1');
    bytes.writeFloatLE(scale, at + SCALE_AT);
    bytes.writeUInt16LE(values.length, at + LENGTH_AT);
    bytes.set(values, at + VECTOR_HEAD);
    at += VECTOR_HEAD + values.length;
  }
  bytes.writeUInt32LE(crc32(bytes.subarray(4)));
  return bytes;
}

function decode(bytes: Buffer): { modelKey: string; vectors: CachedVector[] } | undefined {
  if (bytes.length < FILE_HEAD || bytes.readUInt32LE() !== crc32(bytes.subarray(4))) return undefined;
  const vectors: CachedVector[] = [];
  for (let at = FILE_HEAD; at + VECTOR_HEAD <= bytes.length; ) {
    const length = bytes.readUInt16LE(at + LENGTH_AT);
    if (at + VECTOR_HEAD + length > bytes.length) return undefined;
    vectors.push({
      idDigest: bytes.toString('latin1', at, at + DIGEST_LENGTH),
      textDigest: bytes.toString('latin1', at + DIGEST_LENGTH, at + SCALE_AT),
      scale: bytes.readFloatLE(at + SCALE_AT),
      values: new Int8Array(bytes.buffer, bytes.byteOffset + at + VECTOR_HEAD, length),
    });
    at += VECTOR_HEAD + length;
  }
  return { modelKey: bytes.toString('latin1', 4, FILE_HEAD), vectors };
}
