import type { Memory as StoredMemory } from '../../../shared/memory.ts';
import { DEFAULT_WINDOW } from '../../../shared/settings.ts';
import type { Engine } from '../types.ts';
import { check, expected } from './arguments.ts';
import { contextFor } from './context.ts';
import { copyOf, listOf, scoredCopyOf } from './copy.ts';
import type { MemoryHandle } from './types.ts';

type Queries = Pick<MemoryHandle, 'list' | 'recallSimilar' | 'recallByTags' | 'memoryRecent' | 'context'>;

/** `saveOrder` tells apart what was saved within one tick of the clock that the files record. */
export function createQueries(engine: Engine, saveOrder: (memory: StoredMemory) => number): Queries {
  const newestFirst = (a: StoredMemory, b: StoredMemory): number =>
    Date.parse(b.updatedAt) - Date.parse(a.updatedAt) || saveOrder(b) - saveOrder(a);

  async function current(): Promise<readonly StoredMemory[]> {
    await engine.refresh();
    return engine.all();
  }

  /** A script asks once and ends, so unlike a chat it waits for the index and the vectors. */
  async function indexed(): Promise<void> {
    await engine.refresh();
    await engine.recall.settled();
  }

  return {
    list: async () => listOf(await current()),
    async recallSimilar(query, limit = 5) {
      check('recallSimilar: query', expected.anyText, query);
      check('recallSimilar: limit', expected.limit, limit);
      await indexed();
      return (await engine.recall.search(query, limit)).map(scoredCopyOf);
    },
    async recallByTags(tags, limit = 10) {
      const wanted = new Set(
        check('recallByTags: tags', expected.tags, tags).map((tag) => tag.trim().toLowerCase()),
      );
      check('recallByTags: limit', expected.limit, limit);
      return (await current())
        .filter((memory) => memory.tags.some((tag) => wanted.has(tag.toLowerCase())))
        .sort((a, b) => b.importance - a.importance || newestFirst(a, b))
        .slice(0, limit)
        .map(copyOf);
    },
    async memoryRecent(limit = 10) {
      check('memoryRecent: limit', expected.limit, limit);
      return (await current()).toSorted(newestFirst).slice(0, limit).map(copyOf);
    },
    async context(message = '', options = {}) {
      check('context: message', expected.anyText, message);
      const { window = DEFAULT_WINDOW } = check('context: options', expected.contextOptions, options);
      await indexed();
      return contextFor(engine.forChat(), message, window);
    },
  };
}
