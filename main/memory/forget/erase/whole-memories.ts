// Erasing inside one store, and the way back from it. Everything here runs under the store's lock.
import type { Memory } from '../../../../shared/memory.ts';
import { inSlices } from '../../../platform/pacing.ts';
import type { Queue } from '../../../platform/queue.ts';
import { type Backend, isReserved } from '../../store/backend.ts';
import type { Erasure, Writer } from '../../store/collection.ts';
import { renamed, storedOf } from '../../store/history.ts';
import type { StoredMemory } from '../../store/memory-store.ts';
import { freeName } from '../../store/names.ts';
import { type ErasedText, erasedTextOf } from './erased-text.ts';
import { eraseFromOthers, historiesOf, lastVersion } from './history.ts';
import { erasePart } from './part-of-memory.ts';

export interface ErasureContext {
  backend: Backend;
  scope: Memory['scope'];
  /** Runs a step of whichever write is under way, and refuses outside one. */
  step: Queue;
}

type StoreEraser = Pick<Writer, 'erase' | 'eraseAll' | 'erasePart'>;

export function createStoreEraser(context: ErasureContext): StoreEraser {
  const { backend, scope, step } = context;
  const { table, history } = backend;
  /** What is erased and not put back. Undoing one erasure must not bring back the words of another. */
  const stillErased = new Set<ErasedText>();
  /** Memories that Undo brought back. Their text was not said again, so a duplicate of it may return too. */
  const returnedIds = new Set<string>();

  async function erase(ids: readonly string[], { everything = false } = {}): Promise<Erasure> {
    const records = await history.read();
    const histories = await historiesOf(records, ids);
    const memories = [...histories].flatMap(([id, own]) => table.get(id) ?? lastVersion(own, scope) ?? []);
    if (memories.length === 0 && !everything) return NOTHING_ERASED;
    const live = memories.filter(({ id }) => table.get(id));

    const erased = await erasedTextOf(memories);
    const others = await eraseFromOthers(backend, { records, histories, erased, everything });
    // The memories go last: if this is cut short they are still listed, and can be forgotten again.
    await history.replace(others.keptRecords);
    const restoreState = everything ? await backend.clearState() : undefined;
    const restoreFiles = await backend.take(live, erased);
    // A process that opened in between has seen the files go. Only a rewritten history tells it not to record that.
    await history.replace(others.keptRecords);
    stillErased.add(erased);

    const liveIds = new Set(live.map(({ id }) => id));
    const duplicated = new Set(live.filter(({ content }) => table.findIdentical(content)));
    // Undo keeps only this of `others`, and so does not hold on to the whole history.
    const { restore: restoreOthers } = others;
    const notYetBack = new Set(memories);

    function wasSaidAgain(memory: Memory): boolean {
      const holder = table.findIdentical(memory.content);
      return holder !== undefined && !duplicated.has(memory) && !returnedIds.has(holder.id);
    }

    async function putMemoriesBack(asked: readonly Memory[]): Promise<void> {
      const isLast = asked.length === notYetBack.size;
      const returning = new Map<string, StoredMemory>();
      const newIds = new Set<string>();
      await inSlices(asked, (memory) => {
        if (liveIds.has(memory.id) && wasSaidAgain(memory)) return;
        const isTaken = (id: string): boolean =>
          isReserved(backend, id) || (id !== memory.id && (histories.has(id) || newIds.has(id)));
        const id = isTaken(memory.id) ? freeName(memory.title, memory.id, isTaken) : memory.id;
        newIds.add(id);
        returning.set(memory.id, { ...storedOf(memory), id });
      });
      try {
        // A memory that was only in the history returns only there.
        await restoreFiles(new Map([...returning].filter(([id]) => liveIds.has(id))), { isLast });
        const own = [...returning].flatMap(([from, { id }]) => renamed(histories.get(from) ?? [], from, id));
        await history.append(own, { sync: false });
      } catch (error) {
        // All or nothing. If even this fails, the first error is the one that tells why.
        await backend.take([...newIds].flatMap((id) => table.get(id) ?? [])).catch(() => undefined);
        throw error;
      }
      for (const id of newIds) returnedIds.add(id);
      for (const memory of asked) notYetBack.delete(memory);
      if (isLast) stillErased.delete(erased);
    }

    /** Each leaves the list once it is done, so that another try goes on where one failed. */
    const stepsLeft = [() => restoreOthers(stillErased), restoreState];

    async function putBack(wanted: readonly Memory[]): Promise<void> {
      if (stillErased.has(erased)) await putMemoriesBack(wanted.filter((memory) => notYetBack.has(memory)));
      for (; notYetBack.size === 0 && stepsLeft[0]; stepsLeft.shift()) await stepsLeft[0]();
    }

    return {
      memories,
      stateOf: (memory) => (liveIds.has(memory.id) && wasSaidAgain(memory) ? 'needless' : 'possible'),
      putBack: (wanted = memories) => step(() => putBack(wanted)),
    };
  }

  const allIds = (): string[] => table.all().map(({ id }) => id);
  return {
    erase: (ids) => step(() => erase(ids)),
    eraseAll: () => step(() => erase(allIds(), { everything: true })),
    erasePart: (memory, part) => step(() => erasePart(context, stillErased, memory, part)),
  };
}

const NOTHING_ERASED: Erasure = { memories: [], stateOf: () => 'needless', putBack: async () => {} };
