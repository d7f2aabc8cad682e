import { type Memory, refKey } from '../../../shared/memory.ts';
import { inSlices } from '../../platform/pacing.ts';
import type { Recall } from '../recall/types.ts';
import type { RowQuery } from '../types.ts';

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
  const found: Memory[] = [];
  await inSlices(all, (memory) => {
    const text = fold([memory.title, memory.summary, memory.content, ...memory.tags].join('\n'));
    if (ranks.has(refKey(memory)) || fragments.every((fragment) => text.includes(fragment)))
      found.push(memory);
  });
  return sortBy(found, (memory) => ranks.get(refKey(memory)) ?? RANKED);
}

export function sortMemories(
  all: readonly Memory[],
  sort: RowQuery['sort'],
  lastGivenAt: (memory: Memory) => string | undefined,
): Memory[] {
  if (sort === 'title') {
    const { compare } = new Intl.Collator(undefined, { numeric: true });
    return all.toSorted((a, b) => compare(a.title, b.title));
  }
  const timeOf = (memory: Memory): number =>
    Date.parse((sort === 'last-given' ? lastGivenAt(memory) : memory.updatedAt) ?? '') || 0;
  return sortBy(all, (memory) => (sort === 'oldest' ? timeOf(memory) : -timeOf(memory)));
}

function sortBy(memories: readonly Memory[], keyOf: (memory: Memory) => number): Memory[] {
  return memories
    .map((memory) => ({ memory, key: keyOf(memory) }))
    .sort((a, b) => a.key - b.key)
    .map(({ memory }) => memory);
}

function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase();
}
