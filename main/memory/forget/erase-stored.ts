import { TacitError } from '../../../shared/errors.ts';
import type { Memory } from '../../../shared/memory.ts';
import type { Queue } from '../../platform/queue.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { type Backend, isReserved, newId, type PutBack } from '../store/backend.ts';
import { DEFAULT_IMPORTANCE } from '../store/checks.ts';
import type { Erased } from '../store/collection.ts';
import { type HistoryRecord, historyRecord, renamed, storedOf } from '../store/history.ts';
import { inSlices, mapInSlices } from '../store/pacing.ts';
import { holdsLostWord, labelsOf, titleOf } from '../store/wording.ts';
import { looseText } from '../text/same-text.ts';
import { type ErasedText, erasedTextOf } from './erased-text.ts';

export interface ErasureContext {
  backend: Backend;
  scope: Memory['scope'];
  /** Runs a step of whichever write is under way, and refuses outside one. */
  step: Queue;
}

/** The memories go last: if this is cut short they are still listed, and can be forgotten again. */
export async function erase(context: ErasureContext, ids: readonly string[]): Promise<Erased[]> {
  const { backend, scope } = context;
  const changes = await backend.history.read();
  const past = await historiesOf(changes, ids);
  const memories = [...past].flatMap(([id, own]) => backend.table.get(id) ?? lastVersion(own, scope) ?? []);
  if (memories.length === 0) return [];

  const erasedText = await erasedTextOf(memories);
  await backend.history.replace(await othersOf(changes, [...past.values()].flat(), erasedText, backend));
  await dropQuotes(backend, erasedText, past);
  const live = memories.filter(({ id }) => backend.table.get(id));
  const waysBack = await backend.take(live, erasedText);
  return mapInSlices(memories, (memory) =>
    undoable(context, memory, past.get(memory.id), waysBack.get(memory.id)),
  );
}

export async function eraseAll(context: ErasureContext): Promise<Erased[]> {
  const { backend } = context;
  const memories = backend.table.all();
  const ids = memories.map(({ id }) => id);
  const past = await historiesOf(await backend.history.read(), ids);
  await backend.history.replace([]);
  await backend.clearState();
  const waysBack = await backend.take(memories, await erasedTextOf(memories));
  return mapInSlices(memories, (memory) =>
    undoable(context, memory, past.get(memory.id), waysBack.get(memory.id)),
  );
}

/** The history goes last: if this is cut short the texts are still in it, and can be forgotten again. */
export async function eraseHistory({ backend, step }: ErasureContext, memory: Memory): Promise<Erased> {
  const changes = await backend.history.read();
  const own = (await historiesOf(changes, [memory.id])).get(memory.id) ?? [];
  const texts = [...new Set(own.flatMap(({ before, after }) => [before?.content ?? [], after ?? []].flat()))];
  const earlier = texts.filter((text) => !looseText(memory.content).includes(looseText(text)));
  const erasedText = await erasedTextOf(earlier.map((content) => ({ content })));

  const isNamedAfterThem = !memory.note && holdsLostWord(memory.id, earlier.join('\n'), memory.content);
  const id = isNamedAfterThem ? newId(backend, titleOf(redactSecrets(memory.content))) : memory.id;
  // After a hand edit, the file's description and quote still hold the earlier text.
  if (id !== memory.id || (memory.source === 'file' && !memory.note))
    await backend.replace(memory, { ...storedOf(memory), id });
  await dropQuotes(backend, erasedText);
  await backend.take([], erasedText);
  const { source, updatedAt: at, content } = memory;
  const start = historyRecord({ action: 'saved', source, at, id }, undefined, content);
  await backend.history.replace([...(await othersOf(changes, own, erasedText, backend)), start]);

  const left = backend.table.get(id);
  const putBack = async (): Promise<Memory> => {
    if (!left || backend.table.get(id)?.version !== left.version) {
      throw new TacitError('conflict', 'That memory has changed since, so its earlier text cannot return.');
    }
    const stored = { ...storedOf(memory), id: isReserved(backend, memory.id) ? id : memory.id };
    const back = left.version === memory.version ? left : await backend.replace(left, stored);
    const others = (await backend.history.read()).filter(({ key }) => key !== start.key);
    await backend.history.replace([...others, ...renamed(own, memory.id, back.id)]);
    return back;
  };
  return { memory, putBack: () => step(putBack) };
}

async function dropQuotes(
  backend: Backend,
  erasedText: ErasedText,
  leaving?: Map<string, unknown>,
): Promise<void> {
  await inSlices(backend.table.all(), (other) => {
    if (leaving?.has(other.id) || !erasedText.isInQuoteOf(other)) return;
    return backend.replace(other, { ...storedOf(other), quote: undefined });
  });
}

async function othersOf(
  all: HistoryRecord[],
  erased: HistoryRecord[],
  erasedText: ErasedText,
  backend: Backend,
): Promise<HistoryRecord[]> {
  const gone = new Set(erased);
  const kept: HistoryRecord[] = [];
  await inSlices(all, (change) => gone.has(change) || kept.push(...cleansed(change, erasedText, backend)));
  return kept;
}

async function historiesOf(
  changes: readonly HistoryRecord[],
  ids: readonly string[],
): Promise<Map<string, HistoryRecord[]>> {
  const histories = new Map(ids.map((id): [string, HistoryRecord[]] => [id, []]));
  const heirs = new Map(histories);
  await inSlices(changes.toReversed(), (change) => {
    const history = heirs.get(change.id);
    history?.unshift(change);
    if (history && change.before && !heirs.has(change.before.id)) heirs.set(change.before.id, history);
  });
  return histories;
}

/** A file that was deleted while Tacit was not running has left only the text that it was last given. */
function lastVersion(changes: readonly HistoryRecord[], scope: Memory['scope']): Memory | undefined {
  const last = changes.at(-1);
  const content = last?.after ?? last?.before?.content;
  if (!last || content === undefined) return undefined;
  const { id, key, at, source, before } = last;
  const defaults = { type: 'project' as const, tags: [], importance: DEFAULT_IMPORTANCE, pinned: false };
  const stored = before ?? { ...defaults, ...labelsOf(content), source, createdAt: at, updatedAt: at };
  return { ...stored, content, id, scope, file: '', version: key };
}

/** Another memory's history may hold the same words. It stays if that memory still says them itself. */
function cleansed(change: HistoryRecord, erasedText: ErasedText, backend: Backend): HistoryRecord[] {
  const { id, before, after } = change;
  const holdsText = [before?.content, after].some((text) => text && erasedText.isIn(text));
  if (holdsText && !erasedText.isIn(backend.table.get(id)?.content ?? '')) return [];
  return [
    before && erasedText.isInQuoteOf(before)
      ? { ...change, before: { ...before, quote: undefined } }
      : change,
  ];
}

function undoable(
  { backend, step }: ErasureContext,
  memory: Memory,
  past: HistoryRecord[] = [],
  wayBack: PutBack | undefined,
): Erased {
  const putBack = async (): Promise<Memory> => {
    const saidAgain = backend.table.findIdentical(memory.content);
    if (saidAgain) return saidAgain;
    const id = isReserved(backend, memory.id) ? newId(backend, memory.title, memory.id) : memory.id;
    // A memory that was only in the history returns only there.
    const back = wayBack ? await wayBack({ ...storedOf(memory), id }) : { ...memory, id };
    await backend.history.append(renamed(past, memory.id, id), { sync: false });
    return back;
  };
  return { memory, putBack: () => step(putBack) };
}
