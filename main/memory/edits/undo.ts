import { randomUUID } from 'node:crypto';
import { TacitError } from '../../../shared/errors.ts';
import type {
  ChangeStatus,
  HistoryEntry,
  MemoryChange,
  MemoryRef,
  MemoryScope,
} from '../../../shared/memory.ts';
import type { Extraction } from '../extraction/types.ts';
import type { Eraser } from '../forget/erase.ts';
import type { Writer } from '../store/collection.ts';
import { inSlices } from '../store/pacing.ts';
import { type Collections, refreshAll } from '../store/scopes.ts';
import { historiesById, isReversible } from './reversible.ts';

/** The way back from a change that the history cannot reverse. It lives in this process only. */
export interface Reversal {
  /** The store that `run` writes to. Neighbouring reversals in one store share a lock and a sync. */
  scope: MemoryScope;
  text(): string | undefined;
  possible(): boolean;
  run(writer: Writer): Promise<void>;
  /** What is left to do in another store, once `run` is durable. */
  finish?(): Promise<void>;
}

export interface Undo {
  /** Keeps a reversal, and gives the key that a change names it by. */
  keep(reversal: Reversal): string;
  undo(changes: MemoryChange[]): Promise<void>;
  describe(changes: MemoryChange[]): Promise<ChangeStatus[]>;
}

interface UndoParts {
  collections: Collections;
  extraction: Extraction;
  eraser: Eraser;
}

const CHANGED_SINCE =
  'That memory has changed since, so this cannot be undone. Its history shows each version.';
const GONE_FOR_GOOD =
  'That can no longer be undone: Undo brings back a forgotten memory once, until Tacit quits.';

export function createUndo({ collections, extraction, eraser }: UndoParts): Undo {
  const reversals = new Map<string, Reversal>();

  async function reverseEntry(
    writer: Writer,
    ref: MemoryRef,
    key: string,
    history: HistoryEntry[],
  ): Promise<void> {
    const collection = collections[ref.scope];
    const entry = history.find((one) => one.key === key);
    if (!entry || !isReversible(history, key, collection)) throw new TacitError('conflict', CHANGED_SINCE);
    const memory = collection.get(ref.id);
    if (entry.action === 'saved' && memory) await eraser.erase(writer, [memory]);
    else if (entry.before === undefined) await writer.remove(ref.id, 'user');
    else await writer.restore(key);
  }

  async function runReversal(writer: Writer, key: string, reversal: Reversal): Promise<void> {
    if (!reversal.possible()) throw new TacitError('conflict', CHANGED_SINCE);
    await reversal.run(writer);
    reversals.delete(key);
  }

  function scopeOf({ key = '', ref }: MemoryChange): MemoryScope {
    const scope = reversals.get(key)?.scope ?? ref?.scope;
    if (!scope) throw new TacitError('not-found', GONE_FOR_GOOD);
    return scope;
  }

  async function reverseRun(scope: MemoryScope, changes: MemoryChange[]): Promise<void> {
    const done: Reversal[] = [];
    try {
      await collections[scope].write(async (writer) => {
        const untouched = await historiesById(collections[scope]);
        await inSlices(changes, async ({ key = '', ref }) => {
          const reversal = reversals.get(key);
          if (reversal) {
            await runReversal(writer, key, reversal);
            done.push(reversal);
          } else if (ref) {
            await reverseEntry(
              writer,
              ref,
              key,
              untouched.get(ref.id) ?? (await collections[scope].history(ref.id)),
            );
            untouched.delete(ref.id);
          }
        });
      });
    } finally {
      for (const reversal of done) await reversal.finish?.();
    }
  }

  async function undo(changes: MemoryChange[]): Promise<void> {
    await refreshAll(collections);
    const runs: { scope: MemoryScope; changes: MemoryChange[] }[] = [];
    for (const change of changes.toReversed()) {
      if (!change.key || change.action === 'proposed') continue;
      // A forgotten memory that has been said again is back already, and does not hold up the others.
      const isBack = change.action === 'forgotten' && reversals.get(change.key)?.possible() === false;
      if (isBack && changes.length > 1) continue;
      const scope = scopeOf(change);
      if (runs.at(-1)?.scope !== scope) runs.push({ scope, changes: [] });
      runs.at(-1)?.changes.push(change);
    }
    for (const run of runs) await reverseRun(run.scope, run.changes);

    const proposed = new Set(changes.filter(({ action }) => action === 'proposed').map(({ key }) => key));
    if (proposed.size === 0) return;
    for (const { key } of await extraction.proposals())
      if (proposed.has(key)) await extraction.decide(key, false);
  }

  function statusOf(
    { action, ref, key }: MemoryChange,
    history: HistoryEntry[],
  ): Omit<ChangeStatus, 'waiting'> {
    const reversal = reversals.get(key ?? '');
    if (reversal) return { text: reversal.text(), canUndo: reversal.possible() };
    if (!ref) return { canUndo: false };
    if (!key) return { text: collections[ref.scope].get(ref.id)?.content, canUndo: false };
    const entry = history.find((one) => one.key === key);
    const previous = action === 'updated' && entry?.before !== entry?.after ? entry?.before : undefined;
    return {
      text: entry?.after ?? entry?.before,
      previous,
      canUndo: isReversible(history, key, collections[ref.scope]),
    };
  }

  async function describe(changes: MemoryChange[]): Promise<ChangeStatus[]> {
    await refreshAll(collections);
    const proposals = changes.some(({ action }) => action === 'proposed') ? await extraction.proposals() : [];
    const statuses: ChangeStatus[] = [];
    const histories: Partial<Record<MemoryScope, Map<string, HistoryEntry[]>>> = {};
    await inSlices(changes, async (change) => {
      const { ref, key } = change;
      if (ref && key) histories[ref.scope] ??= await historiesById(collections[ref.scope]);
      const history = (ref && histories[ref.scope]?.get(ref.id)) ?? [];
      const proposal = proposals.find((one) => one.key === key);
      if (proposal) statuses.push({ text: proposal.content, canUndo: false, waiting: true });
      else statuses.push({ ...statusOf(change, history), waiting: false });
    });
    return statuses;
  }

  function keep(reversal: Reversal): string {
    const key = randomUUID();
    reversals.set(key, reversal);
    return key;
  }

  return { keep, undo, describe };
}
