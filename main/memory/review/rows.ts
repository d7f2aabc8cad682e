import { type Memory, refKey } from '../../../shared/memory.ts';
import type { Recall } from '../recall/types.ts';
import { mapInSlices } from '../store/pacing.ts';
import type { RowQuery } from '../types.ts';
import { filterInSlices, sortInSlices } from './slices.ts';

const RANKED = 200;

/** Recall's best first, then whatever else holds the typed words, so that half a word finds its fact too. */
export async function searchMemories(
  all: readonly Memory[],
  query: string,
  recall: Recall,
): Promise<Memory[]> {
  const ranked = await recall.search(query, RANKED);
  const ranks = new Map(ranked.map((memory, rank) => [refKey(memory), rank]));
  const fragments = fold(query).split(/\s+/);
  const found = await filterInSlices(all, (memory) => {
    if (ranks.has(refKey(memory))) return true;
    const text = fold([memory.title, memory.content, ...memory.tags].join('\n'));
    return fragments.every((fragment) => text.includes(fragment));
  });
  return sortBy(
    found,
    (memory) => ranks.get(refKey(memory)) ?? RANKED,
    (a, b) => a - b,
  );
}

export function sortMemories(
  all: readonly Memory[],
  sort: RowQuery['sort'],
  lastGivenAt: (memory: Memory) => string | undefined,
): Promise<Memory[]> {
  if (sort === 'title')
    return sortBy(all, ({ title }) => title, new Intl.Collator(undefined, { numeric: true }).compare);
  const timeOf = (memory: Memory): number =>
    Date.parse((sort === 'last-given' ? lastGivenAt(memory) : memory.updatedAt) ?? '') || 0;
  return sortBy(all, timeOf, (a, b) => (sort === 'oldest' ? a - b : b - a));
}

async function sortBy<Key>(
  memories: readonly Memory[],
  keyOf: (memory: Memory) => Key,
  compare: (a: Key, b: Key) => number,
): Promise<Memory[]> {
  const keyed = await mapInSlices(memories, (memory) => ({ memory, key: keyOf(memory) }));
  return (await sortInSlices(keyed, (a, b) => compare(a.key, b.key))).map(({ memory }) => memory);
}

function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}
