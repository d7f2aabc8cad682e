import type { Memory } from '../../../../shared/memory.ts';
import { inSlices } from '../../../platform/pacing.ts';
import type { Collection } from '../../store/collection.ts';
import { searchableText } from '../memory-text.ts';
import type { Embedder } from '../types.ts';
import { type SignTable, signsOf, signTable } from './shortlist.ts';
import { type CachedVector, shardOf, type VectorCache } from './vector-cache.ts';
import { addTo, digestOf, type ModelProfile, pack } from './vectors.ts';

interface Embedded extends CachedVector {
  memory: Memory;
  signs: Uint8Array;
}

interface VectorIndexOptions {
  collection: Collection;
  cache: VectorCache;
  embedder: Embedder;
  profile: ModelProfile;
  /** Memories that are about to be erased, and must not be embedded again meanwhile. */
  purged: WeakSet<Memory>;
  onProgress(): void;
}

/** More than any model reads of a text. */
const EMBEDDED_LENGTH = 1_000;
const SAVED_EVERY = 500;

/** One collection's vectors for one model, kept up to date in the background. */
export class VectorIndex {
  /** By id. The vector of a text that the model cannot read is empty. */
  readonly vectors = new Map<string, Embedded>();
  /** Of all the vectors, for their mean. */
  readonly sum: Float32Array;
  readonly #options: VectorIndexOptions;
  readonly #changed = new Set<string>();
  readonly #missing = new Set<string>();
  readonly #unsavedShards = new Set<string>();
  #readable: SignTable<Embedded> | undefined;
  #hasReadCache = false;
  #isClosed = false;
  #working: Promise<void> | undefined;

  constructor(options: VectorIndexOptions) {
    this.#options = options;
    this.sum = new Float32Array(options.profile.dimensions);
  }

  /** The vectors of the memories that the model could read. */
  get readable(): SignTable<Embedded> {
    this.#readable ??= signTable([...this.vectors.values()].filter(({ values }) => values.length > 0));
    return this.#readable;
  }

  /** Takes note of memories that were added, changed or removed. */
  update(ids: readonly string[]): void {
    for (const id of ids) this.#changed.add(id);
    if (this.#working || this.#isClosed || this.#changed.size === 0) return;
    this.#working = this.#catchUp()
      // Only a model that has stopped fails, and the embedder's status says why.
      .catch(() => this.close())
      .finally(() => {
        this.#working = undefined;
        this.update([]);
      });
  }

  drop(id: string): void {
    const vector = this.vectors.get(id);
    if (!vector) return;
    this.vectors.delete(id);
    this.#readable = undefined;
    addTo(this.sum, vector, -1);
    this.#unsavedShards.add(shardOf(vector.idDigest));
  }

  async settled(): Promise<void> {
    while (this.#working) await this.#working;
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.#save();
  }

  async #catchUp(): Promise<void> {
    if (!this.#hasReadCache) await this.#readCache();
    for (let embedded = 1; !this.#isClosed; embedded++) {
      await this.#takeChanges(new Map());
      this.#options.onProgress();
      const [id] = this.#missing;
      if (id === undefined) return this.#save();
      this.#missing.delete(id);
      await this.#embed(id);
      if (embedded % SAVED_EVERY === 0) await this.#save();
    }
  }

  async #readCache(): Promise<void> {
    const cached = await this.#options.cache.read(this.#options.profile.key);
    await this.#takeChanges(cached);
    for (const leftOver of cached.keys()) this.#unsavedShards.add(shardOf(leftOver));
    this.#hasReadCache = true;
  }

  /**
   * Gives each changed memory the vector that its text has already, or marks it as missing one.
   * A cached vector that is used leaves `cached`.
   */
  #takeChanges(cached: Map<string, CachedVector>): Promise<void> {
    return inSlices(this.#changed, (id) => {
      this.#changed.delete(id);
      const memory = this.#live(id);
      if (!memory) return this.drop(id);
      const known = this.vectors.get(id) ?? (cached.size > 0 ? cached.get(digestOf(id)) : undefined);
      this.drop(id);
      if (known?.textDigest === digestOf(textOf(memory))) {
        cached.delete(known.idDigest);
        this.#put(memory, known);
      } else {
        this.#missing.add(id);
      }
    });
  }

  async #embed(id: string): Promise<void> {
    const memory = this.#live(id);
    if (!memory) return;
    const text = textOf(memory);
    const [vector] = await this.#options.embedder.embed([text], 'memory');
    if (!vector || this.#isClosed || this.#live(id) !== memory) return;
    const idDigest = digestOf(id);
    this.#put(memory, { ...pack(vector), idDigest, textDigest: digestOf(text) });
    this.#unsavedShards.add(shardOf(idDigest));
  }

  #put(memory: Memory, { values, scale, idDigest, textDigest }: CachedVector): void {
    const embedded = { memory, values, scale, idDigest, textDigest, signs: signsOf(values) };
    this.vectors.set(memory.id, embedded);
    this.#readable = undefined;
    addTo(this.sum, embedded, 1);
  }

  #live(id: string): Memory | undefined {
    const memory = this.#options.collection.get(id);
    return memory && !this.#options.purged.has(memory) ? memory : undefined;
  }

  async #save(): Promise<void> {
    // Saving before the cache has been read would overwrite its files with only the new vectors.
    if (!this.#hasReadCache) return;
    const { cache, profile } = this.#options;
    const shards = [...this.#unsavedShards];
    this.#unsavedShards.clear();
    const vectorsOf = (shard: string): Embedded[] =>
      [...this.vectors.values()].filter(
        ({ idDigest, memory }) => shardOf(idDigest) === shard && this.#live(memory.id),
      );
    await Promise.all(shards.map((shard) => cache.write(shard, profile.key, () => vectorsOf(shard))));
  }
}

function textOf(memory: Memory): string {
  return searchableText(memory).slice(0, EMBEDDED_LENGTH);
}
