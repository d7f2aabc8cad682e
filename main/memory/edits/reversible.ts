// Whether the history can take a change back without destroying a later one.
import { groupBy } from '../../../shared/group-by.ts';
import {
  type HistoryEntry,
  type MemoryChange,
  type MemoryRef,
  type MemoryScope,
  refKey,
} from '../../../shared/memory.ts';
import { inSlices } from '../../platform/pacing.ts';
import type { Collection } from '../store/collection.ts';
import type { Collections } from '../store/scopes.ts';

export interface RecordedChange {
  ref: MemoryRef;
  key: string;
  /** Undefined once it has left the history. */
  entry?: HistoryEntry;
  /** The memory's entries since then. */
  later: HistoryEntry[];
}

/** Looks changes up in the history, which is read once for any number of them. */
export async function readRecorded(
  collections: Collections,
  changes: MemoryChange[],
): Promise<RecordedChange[]> {
  const histories: Partial<Record<MemoryScope, Map<string, HistoryEntry[]>>> = {};
  const recorded: RecordedChange[] = [];
  await inSlices(changes, async ({ ref, key }) => {
    if (!ref || !key) return;
    histories[ref.scope] ??= groupBy(await collections[ref.scope].history(), (entry) => entry.ref.id);
    const history = histories[ref.scope]?.get(ref.id) ?? [];
    const position = history.findIndex((entry) => entry.key === key);
    recorded.push({ ref, key, entry: history[position], later: history.slice(0, position) });
  });
  return recorded;
}

/** Whether all of them can be undone, one after another in this order. */
export function areReversible(changes: readonly RecordedChange[], collections: Collections): boolean {
  const undone = new Map<string, { content?: string; count: number }>();
  return changes.every(({ ref, entry, later }) => {
    const collection = collections[ref.scope];
    const { content, count } = undone.get(refKey(ref)) ?? {
      content: collection.get(ref.id)?.content,
      count: 0,
    };
    if (!entry || entry.after !== content || wouldRepeatAnother(entry, collection)) return false;
    undone.set(refKey(ref), { content: entry.before, count: count + 1 });
    // A later save means that another memory took the id. Any other later change must have been restored.
    const restored = later.filter(({ action }) => action === 'restored').length;
    return !later.some(({ action }) => action === 'saved') && restored * 2 + count === later.length;
  });
}

/** Only a change of text can: a pinned duplicate may be unpinned again. */
function wouldRepeatAnother({ ref, before, after }: HistoryEntry, collection: Collection): boolean {
  const holder = before && before !== after ? collection.findIdentical(before) : undefined;
  return holder !== undefined && holder.id !== ref.id;
}
