import { ruleOf } from '../../../../shared/guard.ts';
import type { Memory } from '../../../../shared/memory.ts';
import { redactSecrets } from '../../../platform/secrets.ts';
import { isReserved, newId } from '../../store/backend.ts';
import type { Erasure, MemoryPart } from '../../store/collection.ts';
import { historyRecord, renamed, storedOf } from '../../store/history.ts';
import type { StoredMemory } from '../../store/memory-store.ts';
import { holdsLostWord, labelsOf, titleOf } from '../../store/wording.ts';
import { looseText } from '../../text/same-text.ts';
import { plainWords } from '../../text/words.ts';
import { type ErasedText, erasedTextOf } from './erased-text.ts';
import { eraseFromOthers, historiesOf, prependHistory } from './history.ts';
import type { ErasureContext } from './whole-memories.ts';

/** Erases points or earlier texts of a memory that stays. `stillErased` is all that the store has not put back. */
export async function erasePart(
  { backend, step }: ErasureContext,
  stillErased: Set<ErasedText>,
  memory: Memory,
  { points, rest }: MemoryPart,
): Promise<Erasure> {
  const { table, history } = backend;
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
  const restoreBytes = memory.note ? undefined : backend.keepBytes?.(memory);
  // After a hand edit, the file's description and quote still hold the earlier text.
  if (id !== memory.id || points.length > 0 || (memory.source === 'file' && !memory.note))
    await backend.replace(memory, { ...next, id });
  const others = await eraseFromOthers(backend, { records, histories, erased, stayingId: id });
  const restoreIndex = await backend.take([], erased, memory);
  // The history goes last: if this is cut short the texts are still in it, and can be forgotten again.
  const { source, updatedAt: at } = memory;
  const start = historyRecord({ action: 'saved', source, at, id }, undefined, rest);
  await history.replace([...others.keptRecords, start]);
  stillErased.add(erased);
  const { restore: restoreOthers } = others;
  const asLeft = table.get(id);

  let hasBegun = false;
  /** An Undo that failed may have got as far as the old name. */
  const find = (): Memory | undefined => table.get(id) ?? (hasBegun ? table.get(memory.id) : undefined);

  async function restoreText(current: Memory): Promise<void> {
    if (current.version === asLeft?.version) {
      if (current.version === memory.version) return;
      const stored = { ...storedOf(memory), id: isReserved(backend, memory.id) ? id : memory.id };
      if ((await backend.replace(current, stored)).id === memory.id) await restoreBytes?.();
    } else if (points.length > 0 && current.content !== memory.content) {
      // What was done to the memory since is kept. If that changed its text, the points go to the end.
      const content = current.content === rest ? memory.content : [current.content, ...points].join('\n');
      await backend.replace(current, { ...storedOf(current), content });
    }
  }

  function restoreHistory(current: Memory): Promise<void> {
    // A point that was forgotten afterwards is in these versions too.
    const returns = own.filter(({ before, after }) =>
      [...stillErased].every((text) => !text.isIn(`${before?.content} ${after}`)),
    );
    return prependHistory(backend, renamed(returns, memory.id, current.id), [start.key]);
  }

  /** Each leaves the list once it is done, so that another try goes on where one failed. */
  const stepsLeft = [
    restoreText,
    () => restoreIndex(new Map(), { isLast: true }),
    restoreHistory,
    () => restoreOthers(stillErased),
  ];

  async function putBack(): Promise<void> {
    for (let current = find(); current && stepsLeft[0]; current = find()) {
      hasBegun = true;
      stillErased.delete(erased);
      await stepsLeft[0](current);
      stepsLeft.shift();
    }
  }

  return {
    memories: [memory],
    stateOf: () => (find() ? 'possible' : 'blocked'),
    putBack: () => step(putBack),
  };
}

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
    guard: tells(Object.values(ruleOf(memory.guard ?? {})).join(' ')) ? undefined : memory.guard,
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
