import type { HistoryEntry } from '../../../shared/memory.ts';
import type { Collection } from '../store/collection.ts';
import { inSlices } from '../store/pacing.ts';

/**
 * Whether the memory is still as the change named by `key` left it. `history` is that memory's, newest first.
 * Later changes count as gone once each has been restored; a later save means that another memory took the id.
 */
export function isReversible(history: readonly HistoryEntry[], key: string, collection: Collection): boolean {
  const position = history.findIndex((entry) => entry.key === key);
  const entry = history[position];
  if (!entry || entry.after !== collection.get(entry.ref.id)?.content) return false;
  const holder = entry.before && collection.findIdentical(entry.before);
  if (holder && holder.id !== entry.ref.id) return false;
  const later = history.slice(0, position);
  if (later.some(({ action }) => action === 'saved')) return false;
  return later.filter(({ action }) => action === 'restored').length * 2 === later.length;
}

/** Reads the history once, for any number of questions about single memories. */
export async function historiesById(collection: Collection): Promise<Map<string, HistoryEntry[]>> {
  const histories = new Map<string, HistoryEntry[]>();
  await inSlices(await collection.history(), (entry) => {
    const own = histories.get(entry.ref.id) ?? [];
    own.push(entry);
    histories.set(entry.ref.id, own);
  });
  return histories;
}
