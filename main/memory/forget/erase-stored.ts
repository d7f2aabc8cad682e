// Erasing inside one store, and the way back from it. Everything here runs under the store's lock.
import type { Memory } from '../../../shared/memory.ts';
import type { Queue } from '../../platform/queue.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { type Backend, isReserved, newId } from '../store/backend.ts';
import type { Erasure, MemoryPart, Writer } from '../store/collection.ts';
import { historyRecord, renamed, storedOf } from '../store/history.ts';
import type { StoredMemory } from '../store/memory-store.ts';
import { freeName } from '../store/names.ts';
import { inSlices } from '../store/pacing.ts';
import { holdsLostWord, labelsOf, titleOf } from '../store/wording.ts';
import { looseText } from '../text/same-text.ts';
import { plainWords } from '../text/words.ts';
import { eraseFromOthers, historiesOf, lastVersion, prependHistory } from './erase-history.ts';
import { type ErasedText, erasedTextOf } from './erased-text.ts';

export interface ErasureContext {
  backend: Backend;
  scope: Memory['scope'];
  /** Runs a step of whichever write is under way, and refuses outside one. */
  step: Queue;
}

type StoreEraser = Pick<Writer, 'erase' | 'eraseAll' | 'erasePart'>;

export function createStoreEraser({ backend, scope, step }: ErasureContext): StoreEraser {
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
    const restore = await backend.take(live, erased);
    // A process that opened in between has seen the files go. Only a rewritten history tells it not to record that.
    await history.replace(others.keptRecords);
    stillErased.add(erased);

    const liveIds = new Set(live.map(({ id }) => id));
    const duplicated = new Set(live.filter(({ content }) => table.findIdentical(content)));
    const { restore: restoreOthers } = others;
    const away = new Set(memories);

    function wasSaidAgain(memory: Memory): boolean {
      const holder = table.findIdentical(memory.content);
      return holder !== undefined && !duplicated.has(memory) && !returnedIds.has(holder.id);
    }

    async function putBack(wanted: readonly Memory[]): Promise<void> {
      const asked = wanted.filter((memory) => away.has(memory));
      const isLast = asked.length === away.size;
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
        await restore(new Map([...returning].filter(([id]) => liveIds.has(id))), { isLast });
        const own = [...returning].flatMap(([from, { id }]) => renamed(histories.get(from) ?? [], from, id));
        await history.append(own, { sync: false });
      } catch (error) {
        // All or nothing. If even this fails, the first error is the one that tells why.
        await backend.take([...newIds].flatMap((id) => table.get(id) ?? [])).catch(() => undefined);
        throw error;
      }
      for (const id of newIds) returnedIds.add(id);
      for (const memory of asked) away.delete(memory);
      if (!isLast || !stillErased.delete(erased)) return;
      await restoreOthers(stillErased);
      await restoreState?.();
    }

    return {
      memories,
      stateOf: (memory) => (liveIds.has(memory.id) && wasSaidAgain(memory) ? 'needless' : 'possible'),
      putBack: (wanted = memories) => step(() => putBack(wanted)),
    };
  }

  async function erasePart(memory: Memory, { points, rest }: MemoryPart): Promise<Erasure> {
    const records = await history.read();
    const histories = await historiesOf(records, [memory.id]);
    const own = histories.get(memory.id) ?? [];
    const texts = new Set(own.flatMap(({ before, after }) => [before?.content ?? [], after ?? []].flat()));
    const earlier = [...texts].filter((text) => !looseText(rest).includes(looseText(text)));
    const erased = await erasedTextOf([...points, ...earlier].map((content) => ({ content })));

    const next = points.length > 0 ? withoutPoints(memory, points, rest) : storedOf(memory);
    const isRenamed =
      points.length > 0
        ? isMadeFrom(memory.id, points, rest)
        : holdsLostWord(memory.id, earlier.join('\n'), rest);
    const id = isRenamed && !memory.note ? newId(backend, titleOf(redactSecrets(rest))) : memory.id;
    // After a hand edit, the file's description and quote still hold the earlier text.
    if (id !== memory.id || points.length > 0 || (memory.source === 'file' && !memory.note))
      await backend.replace(memory, { ...next, id });
    const others = await eraseFromOthers(backend, { records, histories, erased, alsoQuoteOf: id });
    const restoreIndex = await backend.take([], erased, memory);
    // The history goes last: if this is cut short the texts are still in it, and can be forgotten again.
    const { source, updatedAt: at } = memory;
    const start = historyRecord({ action: 'saved', source, at, id }, undefined, rest);
    await history.replace([...others.keptRecords, start]);
    stillErased.add(erased);
    const { restore: restoreOthers } = others;
    const left = table.get(id);

    async function putBack(): Promise<void> {
      let current = table.get(id);
      if (!current || !stillErased.delete(erased)) return;
      const isUntouched = current.version === left?.version;
      if (isUntouched && current.version !== memory.version) {
        const stored = { ...storedOf(memory), id: isReserved(backend, memory.id) ? id : memory.id };
        current = await backend.replace(current, stored);
      } else if (!isUntouched && points.length > 0) {
        // What was done to the memory since is kept. If that changed its text, the points go to the end.
        const content = current.content === rest ? memory.content : [current.content, ...points].join('\n');
        current = await backend.replace(current, { ...storedOf(current), content });
      }
      await restoreIndex(new Map(), { isLast: true });
      // A point that was forgotten afterwards is in these versions too.
      const returns = own.filter(({ before, after }) =>
        [...stillErased].every((text) => !text.isIn(`${before?.content} ${after}`)),
      );
      await prependHistory(backend, renamed(returns, memory.id, current.id), [start.key]);
      await restoreOthers(stillErased);
    }

    return {
      memories: [memory],
      stateOf: () => (table.get(id) ? 'possible' : 'blocked'),
      putBack: () => step(putBack),
    };
  }

  return {
    erase: (ids) => step(() => erase(ids)),
    eraseAll: () =>
      step(() =>
        erase(
          table.all().map(({ id }) => id),
          { everything: true },
        ),
      ),
    erasePart: (memory, part) => step(() => erasePart(memory, part)),
  };
}

const NOTHING_ERASED: Erasure = { memories: [], stateOf: () => 'needless', putBack: async () => {} };

/** A title, a summary, a tag or a quote must not go on telling what the points said. */
function withoutPoints(memory: Memory, points: readonly string[], rest: string): StoredMemory {
  const tells = (label: string): boolean => holdsLostWord(label, points.join('\n'), rest);
  const fresh = labelsOf(rest);
  return {
    ...storedOf(memory),
    content: rest,
    title: tells(memory.title) ? fresh.title : memory.title,
    summary: tells(memory.summary) ? fresh.summary : memory.summary,
    tags: memory.tags.filter((tag) => !tells(tag)),
    quote: tells(memory.quote ?? '') ? undefined : memory.quote,
  };
}

/** Other files may link to this one, so a name that only shares a word with the points is kept. */
function isMadeFrom(id: string, points: readonly string[], rest: string): boolean {
  const text = points.join('\n');
  const [words, inPoints] = [plainWords(id), new Set(plainWords(text))];
  return (
    holdsLostWord(id, text, rest) && words.filter((word) => inPoints.has(word)).length * 2 > words.length
  );
}
