import type { Memory } from '../../../shared/memory.ts';
import type { Erased } from './collection.ts';
import { type Change, renamed, storedOf } from './history.ts';
import { freeName } from './names.ts';
import { inSlices, type Queue } from './pacing.ts';
import type { PutBack, Shelf } from './shelf.ts';
import { type Traces, tracesOf } from './traces.ts';

export interface ErasureContext {
  shelf: Shelf;
  scope: Memory['scope'];
  /** Runs a step of whichever write is under way, and refuses outside one. */
  step: Queue;
}

/** The memories go last: if this is cut short they are still listed, and can be forgotten again. */
export async function erase(context: ErasureContext, ids: readonly string[]): Promise<Erased[]> {
  const { shelf, scope } = context;
  const changes = await shelf.history.read();
  const past = historiesOf(changes, ids);
  const memories = [...past].flatMap(([id, own]) => shelf.table.get(id) ?? lastVersion(own, scope) ?? []);
  if (memories.length === 0) return [];

  const traces = tracesOf(memories);
  const theirs = new Set([...past.values()].flat());
  const kept: Change[] = [];
  await inSlices(changes, (change) => theirs.has(change) || kept.push(...cleansed(change, traces, shelf)));
  await shelf.history.replace(kept);

  await inSlices(shelf.table.all(), (other) => {
    if (past.has(other.id) || !traces.isInQuoteOf(other)) return;
    return shelf.replace(other, { ...storedOf(other), quote: undefined });
  });
  const live = memories.filter(({ id }) => shelf.table.get(id));
  const waysBack = await shelf.take(live, traces);
  return memories.map((memory) => undoable(context, memory, past.get(memory.id), waysBack.get(memory.id)));
}

export async function eraseAll(context: ErasureContext): Promise<Erased[]> {
  const { shelf } = context;
  const memories = shelf.table.all();
  const ids = memories.map(({ id }) => id);
  const past = historiesOf(await shelf.history.read(), ids);
  await shelf.history.replace([]);
  await shelf.clearState();
  const waysBack = await shelf.take(memories, tracesOf(memories));
  return memories.map((memory) => undoable(context, memory, past.get(memory.id), waysBack.get(memory.id)));
}

function historiesOf(changes: readonly Change[], ids: readonly string[]): Map<string, Change[]> {
  const histories = new Map(ids.map((id): [string, Change[]] => [id, []]));
  const heirs = new Map(histories);
  for (const change of changes.toReversed()) {
    const history = heirs.get(change.id);
    history?.unshift(change);
    if (history && change.before && !heirs.has(change.before.id)) heirs.set(change.before.id, history);
  }
  return histories;
}

function lastVersion(changes: readonly Change[], scope: Memory['scope']): Memory | undefined {
  const last = changes.findLast(({ before }) => before);
  return last?.before && { ...last.before, id: last.id, scope, file: '', version: last.key };
}

/** Another memory's history may hold the same words. It stays if that memory still says them itself. */
function cleansed(change: Change, traces: Traces, shelf: Shelf): Change[] {
  const { id, before, after } = change;
  const holdsText = [before?.content, after].some((text) => text && traces.isIn(text));
  if (holdsText && !traces.isIn(shelf.table.get(id)?.content ?? '')) return [];
  return [
    before && traces.isInQuoteOf(before) ? { ...change, before: { ...before, quote: undefined } } : change,
  ];
}

function undoable(
  { shelf, step }: ErasureContext,
  memory: Memory,
  past: Change[] = [],
  wayBack: PutBack | undefined,
): Erased {
  const putBack = async (): Promise<Memory> => {
    const saidAgain = shelf.table.findIdentical(memory.content);
    if (saidAgain) return saidAgain;
    const isTaken = (id: string): boolean => shelf.isTaken(id) || shelf.history.wasRemoved(id);
    const id = isTaken(memory.id) ? freeName(memory.title, memory.id, isTaken) : memory.id;
    // A memory that was only in the history returns only there.
    const back = wayBack ? await wayBack({ ...storedOf(memory), id }) : { ...memory, id };
    await shelf.history.append(renamed(past, memory.id, id), { sync: false });
    return back;
  };
  return { memory, putBack: () => step(putBack) };
}
