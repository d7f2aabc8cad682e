import { TacitError } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import {
  type Memory,
  type MemoryChange,
  type MemoryRef,
  type MemoryScope,
  refKey,
  refOf,
} from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { recordReplacement, textAsMemory } from '../forget/earlier-texts.ts';
import { createEraser, type ErasureParts, type Forgotten } from '../forget/erase/erase.ts';
import { guardHandedOn } from '../guards/succession.ts';
import type { NewMemory, Patch } from '../store/collection.ts';
import { idsByScope, refreshAll, requireMemory, writeScopes } from '../store/scopes.ts';
import { anchorDates } from '../text/dates.ts';
import { holdsAllOf } from '../text/whole-words.ts';
import type { Edits, Remembered } from '../types.ts';
import { move } from './move.ts';
import { createUndo, type Reversal } from './undo.ts';

export function createEdits(parts: ErasureParts & { clock: Clock }): Edits {
  const { collections, extraction, recall, clock } = parts;
  const eraser = createEraser(parts);
  const undo = createUndo({ collections, extraction, eraser });

  async function remember(draft: NewMemory, scope: MemoryScope): Promise<Remembered> {
    const content = anchorDates(draft.content, clock());
    const saved = await collections[scope].write((writer) => writer.add({ ...draft, content }));
    const { status, memory } = saved;
    // Saying it again only to set a guard is no sign that the memory failed.
    if (status === 'merged' && draft.source === 'user' && !draft.guard)
      parts.useCounts.record([memory], 'repeated');
    const key = status === 'saved' ? saved.key : undefined;
    return { status, memory, change: { action: status, ref: refOf(memory), key } };
  }

  async function update(refs: MemoryRef[], patch: Patch, version?: string): Promise<MemoryChange[]> {
    const changes: MemoryChange[] = [];
    for (const [scope, ids] of idsByScope(refs)) {
      await collections[scope].write(async (writer) => {
        for (const id of ids) checkVersion(requireMemory(collections[scope], id), version);
        for (const id of ids) {
          const { memory, key } = await writer.update(id, patch, 'user');
          changes.push({ action: 'updated', ref: refOf(memory), key });
        }
      });
    }
    return changes;
  }

  async function successorOf(old: Memory, by: MemoryRef | undefined): Promise<Memory | undefined> {
    if (by) return collections[by.scope].get(by.id);
    return (await recall.resembling(old.content))
      .filter((memory) => refKey(memory) !== refKey(old) && memory.updatedAt >= old.updatedAt)
      .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt))[0];
  }

  async function remove(ref: MemoryRef, by?: MemoryRef): Promise<MemoryChange[]> {
    const collection = collections[ref.scope];
    await refreshAll(collections);
    const old = requireMemory(collection, ref.id);
    const successor = await successorOf(old, by);
    // The guard goes first, so that a crash in between leaves it on both and not on neither.
    const guard = successor && guardHandedOn(old, successor);
    const guarded = guard ? await update([successor], { guard }) : [];
    return collection.write(async (writer) => {
      const { key } = await writer.remove(ref.id, 'user');
      if (successor) await recordReplacement(collection, key, successor);
      return [
        { action: 'removed', ref: refOf(ref), key },
        ...guarded.map((change) => ({ ...change, ofGuard: true as const })),
      ];
    });
  }

  /** Locks before it copies, so a store that cannot be written stops the move before anything has changed. */
  function moveOut(refs: MemoryRef[], copy: () => Promise<Memory[]>): Promise<void> {
    return writeScopes(collections, ['project', ...refs.map(({ scope }) => scope)], async (writerOf) => {
      for (const [scope, copied] of groupBy(await copy(), (memory) => memory.scope))
        await eraser.erase(writerOf(scope), copied, {});
    });
  }

  async function restore(scope: MemoryScope, entryKey: string): Promise<MemoryChange> {
    const { memory, key } = await collections[scope].write((writer) => writer.restore(entryKey));
    return { action: collections[scope].get(memory.id) ? 'updated' : 'removed', ref: refOf(memory), key };
  }

  function forgottenChanges(reversal: Reversal<Forgotten>): MemoryChange[] {
    const keys = undo.keep(reversal);
    return reversal.items.map(({ scope }, at) => ({ action: 'forgotten', scope, key: keys[at] }));
  }

  async function forgetWaiting(phrase: string): Promise<void> {
    const waiting = await Promise.all(
      ['queue', 'proposals'].map((folder) => collections.project.state.list(folder)),
    );
    if (!holdsAllOf(phrase) || waiting.flat().length === 0) return;
    const words = textAsMemory({ scope: 'project', id: '' }, phrase, clock().toISOString());
    await collections.project.write(() => extraction.purge([words]));
  }

  return {
    remember,
    update,
    remove,
    restore,
    move: (refs, scope) => move({ collections, eraser, undo }, refs, scope),
    moveOut,
    forget: async (refs) => forgottenChanges(await eraser.forget(refs)),
    forgetWaiting,
    forgetEverything: async (scope, { everywhere = false } = {}) =>
      forgottenChanges(await eraser.forgetEverything(scope, everywhere)),
    undo: undo.undo,
    describe: undo.describe,
  };
}

function checkVersion(memory: Memory, version: string | undefined): void {
  if (version === undefined || memory.version === version) return;
  throw new TacitError('conflict', 'That memory changed while you were editing it. Nothing was overwritten.');
}
