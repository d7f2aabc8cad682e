import { randomUUID } from 'node:crypto';
import { TacitError } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import type { ChangeStatus, Memory, MemoryChange, MemoryScope } from '../../../shared/memory.ts';
import { inSlices, mapInSlices } from '../../platform/pacing.ts';
import type { Extraction } from '../extraction/types.ts';
import type { Eraser } from '../forget/erase/erase.ts';
import type { UndoState } from '../store/collection.ts';
import { type Collections, refreshAll, type WriterOf, writeScopes } from '../store/scopes.ts';
import { areReversible, type RecordedChange, readRecorded } from './reversible.ts';

/** The way back from a forget or a move, which the history cannot reverse. It lives in this process only. */
export interface Reversal<Item> {
  /** Each is one change, and can be undone by itself. */
  items: readonly Item[];
  /** The stores that `run` writes to. */
  scopes: readonly MemoryScope[];
  textOf(item: Item): string | undefined;
  stateOf(item: Item): UndoState;
  /** `isLast` says that no other item is left to undo. */
  run(items: Item[], options: { writerOf: WriterOf; isLast: boolean }): Promise<void>;
}

export interface Undo {
  /** Keeps a reversal, and gives for each item the key that its change names it by. */
  keep<Item>(reversal: Reversal<Item>): string[];
  undo(changes: MemoryChange[]): Promise<void>;
  describe(changes: MemoryChange[]): Promise<ChangeStatus[]>;
}

interface UndoParts {
  collections: Collections;
  extraction: Extraction;
  eraser: Eraser;
}

interface KeptItem {
  key: string;
  item: unknown;
  reversal: Reversal<unknown>;
}

const CHANGED_SINCE = 'A memory has changed since, so nothing was undone. Its history shows each version.';
const GONE_FOR_GOOD = 'That can no longer be undone: Undo brings back a forgotten memory until Tacit quits.';

export function createUndo({ collections, extraction, eraser }: UndoParts): Undo {
  const kept = new Map<string, KeptItem>();
  const itemsLeft = new WeakMap<Reversal<unknown>, number>();
  /** Asking for these again, as a double click or another try after a failure does, is no error. */
  const undoneKeys = new Set<string>();
  /** Undoing a save erases its history first. If the disk then fails, another try needs the entry still. */
  const savesBeingErased = new Map<string, RecordedChange>();

  function keep<Item>(reversal: Reversal<Item>): string[] {
    itemsLeft.set(reversal, reversal.items.length);
    return reversal.items.map((item) => {
      const key = randomUUID();
      kept.set(key, { key, item, reversal });
      return key;
    });
  }

  function scopesOf({ key = '', ref, action }: MemoryChange): readonly MemoryScope[] {
    // Undoing a save erases it, which reaches the project's queue.
    const scopes =
      kept.get(key)?.reversal.scopes ?? (ref && [ref.scope, action === 'saved' ? 'project' : ref.scope]);
    if (!scopes) throw new TacitError('not-found', GONE_FOR_GOOD);
    return scopes;
  }

  async function runReversals(items: KeptItem[], writerOf: WriterOf): Promise<void> {
    for (const [reversal, own] of groupBy(items, ({ reversal }) => reversal)) {
      const left = (itemsLeft.get(reversal) ?? 0) - own.length;
      await reversal.run(own.map(({ item }) => item).reverse(), { writerOf, isLast: left === 0 });
      itemsLeft.set(reversal, left);
      for (const { key } of own) {
        kept.delete(key);
        undoneKeys.add(key);
      }
    }
  }

  async function reverseRecorded(changes: RecordedChange[], writerOf: WriterOf): Promise<void> {
    const saved: Memory[] = [];
    await inSlices(changes, async (change) => {
      const { ref, key, entry } = change;
      if (entry?.action === 'saved') savesBeingErased.set(key, { ...change, later: [] });
      const memory = collections[ref.scope].get(ref.id);
      if (entry?.action === 'saved' && memory) return saved.push(memory);
      if (entry?.before === undefined) await writerOf(ref.scope).remove(ref.id, 'user');
      else await writerOf(ref.scope).restore(key);
      return undoneKeys.add(key);
    });
    for (const [scope, own] of groupBy(saved, ({ scope }) => scope)) await eraser.erase(writerOf(scope), own);
    for (const { key } of changes) {
      savesBeingErased.delete(key);
      undoneKeys.add(key);
    }
  }

  /** Whether the Undo of a save failed only after the memory had gone. */
  function isErased(key: string): boolean {
    const ref = savesBeingErased.get(key)?.ref;
    return ref !== undefined && !collections[ref.scope].get(ref.id);
  }

  async function lookUp(changes: MemoryChange[]): Promise<RecordedChange[]> {
    const recorded = await readRecorded(collections, changes);
    return recorded.map((change) => (change.entry ? change : (savesBeingErased.get(change.key) ?? change)));
  }

  async function undo(changes: MemoryChange[]): Promise<void> {
    const isOpen = ({ key, action }: MemoryChange): boolean =>
      !!key && action !== 'proposed' && !undoneKeys.has(key) && !isErased(key);
    const asked = [
      ...new Map(changes.filter(isOpen).map((change) => [change.key, change])).values(),
    ].reverse();
    // Every lock is taken and every change is checked before the first is undone. Only the disk can stop it
    // half-way, and then the same Undo finishes it.
    await writeScopes(collections, asked.flatMap(scopesOf), async (writerOf) => {
      const open = asked.filter(isOpen);
      const items = open.flatMap(({ key = '' }) => kept.get(key) ?? []);
      const recorded = await lookUp(open.filter(({ key = '' }) => !kept.has(key)));
      const isBlocked = items.some(({ item, reversal }) => reversal.stateOf(item) === 'blocked');
      if (isBlocked || !areReversible(recorded, collections)) throw new TacitError('conflict', CHANGED_SINCE);
      await runReversals(items, writerOf);
      await reverseRecorded(recorded, writerOf);
    });

    const proposed = new Set(changes.filter(({ action }) => action === 'proposed').map(({ key }) => key));
    if (proposed.size === 0) return;
    for (const { key } of await extraction.proposals())
      if (proposed.has(key)) await extraction.decide(key, false);
  }

  function statusOf(
    { action, ref, key }: MemoryChange,
    recorded?: RecordedChange,
  ): Omit<ChangeStatus, 'waiting'> {
    const { item, reversal } = kept.get(key ?? '') ?? {};
    if (reversal) return { text: reversal.textOf(item), canUndo: reversal.stateOf(item) === 'possible' };
    if (!recorded) return { text: ref && collections[ref.scope].get(ref.id)?.content, canUndo: false };
    const { before, after } = recorded.entry ?? {};
    const previous = action === 'updated' && before !== after ? before : undefined;
    return { text: after ?? before, previous, canUndo: areReversible([recorded], collections) };
  }

  async function describe(changes: MemoryChange[]): Promise<ChangeStatus[]> {
    await refreshAll(collections);
    const proposals = changes.some(({ action }) => action === 'proposed') ? await extraction.proposals() : [];
    const recorded = new Map((await lookUp(changes)).map((change) => [change.key, change]));
    return mapInSlices(changes, (change) => {
      const proposal = proposals.find(({ key }) => key === change.key);
      if (proposal)
        return { text: proposal.content, evidence: proposal.evidence, canUndo: false, waiting: true };
      return { ...statusOf(change, recorded.get(change.key ?? '')), waiting: false };
    });
  }

  return { keep, undo, describe };
}
