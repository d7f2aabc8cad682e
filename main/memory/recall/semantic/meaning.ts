import type { Memory, MemoryScope } from '../../../../shared/memory.ts';
import type { Collection } from '../../store/collection.ts';
import type { Embedder, EmbeddingPurpose, Recall } from '../types.ts';
import { findNeighbours, type Neighbours } from './neighbours.ts';
import { VectorCache } from './vector-cache.ts';
import { VectorIndex } from './vector-index.ts';
import { type ModelProfile, profileOf } from './vectors.ts';

interface VectorSearch extends Pick<Recall, 'settled' | 'purge' | 'close'> {
  isReady(): boolean;
  /** Among the memories that have a vector by now. Undefined when the model is off or cannot read the text. */
  near(text: string, purpose: EmbeddingPurpose, limit: number): Promise<Neighbours | undefined>;
}

/** The indexes for one model, from when it becomes ready until it stops. */
interface Run {
  opened?: Promise<void>;
  profile?: ModelProfile;
  indexes: Map<MemoryScope, VectorIndex>;
}

/** Keeps vectors for the collections whenever the embedder is ready. Purging needs no embedder. */
export function maintainVectors(
  collections: readonly Collection[],
  embedder: Embedder | undefined,
): VectorSearch {
  // Indexing waits for a collection to load. Otherwise the cached vectors of unread facts would be dropped as stale.
  const stores = collections.map((collection) => ({
    collection,
    cache: new VectorCache(collection),
    isLoaded: collection.all().length > 0,
  }));
  const purged = new WeakSet<Memory>();
  const progressListeners = new Set<() => void>();
  let run: Run | undefined;
  let ended: Promise<unknown> = Promise.resolve();
  const indexes = (): VectorIndex[] => [...(run?.indexes.values() ?? [])];

  async function open(opening: Run, embedder: Embedder): Promise<void> {
    const profile = await profileOf(embedder).catch(() => undefined);
    if (!profile || run !== opening) return;
    const onProgress = (): void => {
      for (const listener of progressListeners) listener();
    };
    for (const { collection, cache, isLoaded } of stores) {
      const index = new VectorIndex({ collection, cache, embedder, profile, purged, onProgress });
      opening.indexes.set(collection.scope, index);
      if (isLoaded) index.update(collection.all().map(({ id }) => id));
    }
    opening.profile = profile;
  }

  function end(): void {
    ended = Promise.all([ended, ...indexes().map((index) => index.close())]);
    run = undefined;
  }

  function followStatus(): void {
    end();
    if (embedder?.status().state !== 'ready') return;
    run = { indexes: new Map() };
    run.opened = open(run, embedder);
  }

  const subscriptions = stores.map((store) =>
    store.collection.subscribe(({ put, removed }) => {
      store.isLoaded = true;
      run?.indexes.get(store.collection.scope)?.update([...removed, ...put.map(({ id }) => id)]);
    }),
  );
  if (embedder) subscriptions.push(embedder.onStatus(followStatus));
  followStatus();

  const embeddedCount = (): number => indexes().reduce((count, { vectors }) => count + vectors.size, 0);

  return {
    isReady: () => run?.profile !== undefined,

    async near(text, purpose, limit) {
      const current = run;
      if (!embedder || !current?.profile || embeddedCount() === 0) return undefined;
      const [query] = await embedder.embed([text], purpose).catch(() => []);
      if (query?.length !== current.profile.dimensions) return undefined;
      return findNeighbours(query, current.indexes, current.profile, limit);
    },

    async settled(onProgress) {
      const total = (): number =>
        collections.reduce((count, collection) => count + collection.all().length, 0);
      const listener = (): void => onProgress?.(embeddedCount(), total());
      progressListeners.add(listener);
      await run?.opened;
      await Promise.all(indexes().map((index) => index.settled()));
      progressListeners.delete(listener);
    },

    async purge(memories) {
      for (const memory of memories) purged.add(memory);
      for (const { collection, cache } of stores) {
        const ids = memories.filter(({ scope }) => scope === collection.scope).map(({ id }) => id);
        for (const id of ids) run?.indexes.get(collection.scope)?.drop(id);
        if (ids.length > 0) await cache.purge(ids);
      }
    },

    async close() {
      for (const unsubscribe of subscriptions) unsubscribe();
      end();
      await ended;
    },
  };
}
