import type { HistoryEntry, Memory } from '../../../shared/memory.ts';

/**
 * Whether the memory is still as the change named by `key` left it. `history` is that memory's, newest first.
 * Later changes count as gone once each has been restored; a later save means that another memory took the id.
 */
export function isReversible(
  history: readonly HistoryEntry[],
  key: string,
  now: Memory | undefined,
): boolean {
  const position = history.findIndex((entry) => entry.key === key);
  const entry = history[position];
  if (!entry || entry.after !== now?.content) return false;
  const later = history.slice(0, position);
  if (later.some(({ action }) => action === 'saved')) return false;
  return later.filter(({ action }) => action === 'restored').length * 2 === later.length;
}
