import type { Memory } from '../../../shared/memory.ts';
import { inSlices } from '../store/pacing.ts';
import { contentWords } from '../text/words.ts';
import { topItems } from './top-items.ts';

/** Half the words in common: "We deploy from staging" and "We deploy from release now". */
export const RESEMBLING_OVERLAP = 0.5;
const DUPLICATE_OVERLAP = 0.75;
/** Bounds the work for each memory, so that the whole stays linear in a store of lookalikes. */
const RIVALS_PER_WORD = 12;
const COMPARED_LENGTH = 4_000;
/** Two facts that share nothing but these are not about the same thing. */
const FRAME_WORDS: ReadonlySet<string> = new Set(contentWords('use prefer always never user instead 使用'));

export function topicWords(content: string): Set<string> {
  return new Set(contentWords(content.slice(0, COMPARED_LENGTH)).filter((word) => !FRAME_WORDS.has(word)));
}

/** Dice's coefficient: 0 with no word in common, 1 with all. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}

interface Worded {
  memory: Memory;
  words: Set<string>;
}

/** Pairs that may say the same, closest first and the older of each first. They are only ever offered. */
export async function findDuplicates(
  memories: readonly Memory[],
  limit: number,
): Promise<[Memory, Memory][]> {
  const worded: Worded[] = [];
  const frequency = new Map<string, number>();
  await inSlices(memories, (memory) => {
    const words = topicWords(memory.content);
    worded.push({ memory, words });
    for (const word of words) frequency.set(word, (frequency.get(word) ?? 0) + 1);
  });

  const holders = new Map<string, Worded[]>();
  const pairs: { pair: [Memory, Memory]; closeness: number }[] = [];
  await inSlices(worded, (item) => {
    const rivals = new Set<Worded>();
    for (const word of rarestWords(item.words, frequency)) {
      const earlier = holders.get(word) ?? [];
      for (const rival of earlier) rivals.add(rival);
      holders.set(word, [...earlier.slice(1 - RIVALS_PER_WORD), item]);
    }
    const scored = [...rivals].map(({ memory, words }) => ({
      memory,
      closeness: overlap(item.words, words),
    }));
    const [closest] = topItems(scored, 1, byCloseness);
    if (closest && closest.closeness >= DUPLICATE_OVERLAP) {
      pairs.push({ pair: olderFirst(closest.memory, item.memory), closeness: closest.closeness });
    }
  });
  return topItems(pairs, limit, byCloseness).map(({ pair }) => pair);
}

/** Two sets that overlap enough must share one of these, so no other pair needs comparing. */
function rarestWords(words: Set<string>, frequency: Map<string, number>): string[] {
  const leastShared = Math.ceil((words.size * DUPLICATE_OVERLAP) / (2 - DUPLICATE_OVERLAP));
  return [...words]
    .sort((a, b) => (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0) || (a < b ? -1 : 1))
    .slice(0, words.size - leastShared + 1);
}

function byCloseness(a: { closeness: number }, b: { closeness: number }): number {
  return b.closeness - a.closeness;
}

function olderFirst(a: Memory, b: Memory): [Memory, Memory] {
  return a.updatedAt <= b.updatedAt ? [a, b] : [b, a];
}
