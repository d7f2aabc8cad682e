import { type MemoryRef, refKey } from '../../../../shared/memory.ts';
import { inSlices } from '../../../platform/pacing.ts';
import type { Collection } from '../../store/collection.ts';
import type { Query } from '../query.ts';
import { KeywordIndex } from './keyword-index.ts';

interface LiveIndex {
  /** The index, with every change so far in it. */
  current(): Promise<KeywordIndex>;
  close(): void;
}

/** Builds the index when it is first asked for. After that a change is only noted, until the next question. */
export function maintainKeywordIndex(collections: readonly Collection[], only?: Query): LiveIndex {
  let index: KeywordIndex | undefined;
  let catchingUp: Promise<void> | undefined;
  const changed = new Map<string, [Collection, MemoryRef]>();

  const subscriptions = collections.map((collection) =>
    collection.subscribe(({ put, removed }) => {
      if (!index) return;
      if (put.length + removed.length > Math.max(100, index.size / 2)) {
        index = undefined;
        return;
      }
      for (const id of [...removed, ...put.map((memory) => memory.id)]) {
        const ref = { scope: collection.scope, id };
        changed.set(refKey(ref), [collection, ref]);
      }
    }),
  );

  async function rebuild(): Promise<void> {
    const fresh = new KeywordIndex(only);
    index = fresh;
    changed.clear();
    for (const collection of collections) await inSlices(collection.all(), (memory) => fresh.put(memory));
  }

  function applyChanges(target: KeywordIndex): Promise<void> {
    return inSlices(changed, ([key, [collection, ref]]) => {
      changed.delete(key);
      const memory = collection.get(ref.id);
      if (memory) target.put(memory);
      else target.remove(ref);
    });
  }

  return {
    async current() {
      while (!index || catchingUp || changed.size > 0) {
        catchingUp ??= (index ? applyChanges(index) : rebuild()).finally(() => {
          catchingUp = undefined;
        });
        await catchingUp;
      }
      return index;
    },
    close() {
      for (const unsubscribe of subscriptions) unsubscribe();
    },
  };
}
