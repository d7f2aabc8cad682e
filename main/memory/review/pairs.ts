import type { Memory, MemoryOverview } from '../../../shared/memory.ts';
import { inSlices } from '../../platform/pacing.ts';
import { inConflict, rarestWords, SAME_SUBJECT, subjectOf } from '../recall/conflicts.ts';
import { otherValues, statedValueOf } from '../recall/other-values.ts';
import { overlap } from '../text/key-words.ts';

/** Bounds the work for each memory, so that the whole stays linear in a store of lookalikes. */
const COMPARED_PER_WORD = 12;

export type Pairs = Pick<MemoryOverview, 'duplicates' | 'conflicts'>;

/** Pairs that may say the same or the opposite, closest first and the older of each first. */
export async function findPairs(memories: readonly Memory[]): Promise<Pairs> {
  const frequency = new Map<string, number>();
  await inSlices(memories, (memory) => {
    for (const word of subjectOf(memory)) frequency.set(word, (frequency.get(word) ?? 0) + 1);
    // Read here, in slices, so that grouping them below is quick.
    statedValueOf(memory);
  });
  const withOtherValue = otherValues(memories);
  const passed = new Set<Memory>();

  const holders = new Map<string, Memory[]>();
  const found: { pair: [Memory, Memory]; closeness: number; conflicts: boolean }[] = [];
  await inSlices(memories, (memory) => {
    const others = new Set<Memory>();
    for (const word of rarestWords(memory, (word) => frequency.get(word) ?? 0)) {
      const earlier = holders.get(word) ?? [];
      for (const other of earlier) others.add(other);
      holders.set(word, [...earlier.slice(1 - COMPARED_PER_WORD), memory]);
    }
    const disagreeing = withOtherValue(memory).filter((other) => passed.has(other));
    passed.add(memory);
    for (const other of disagreeing) {
      others.delete(other);
      found.push({ pair: olderFirst(other, memory), closeness: 1, conflicts: true });
    }
    const close = [...others]
      .map((other) => ({
        pair: olderFirst(other, memory),
        closeness: overlap(subjectOf(memory), subjectOf(other)),
      }))
      .filter(({ closeness }) => closeness >= SAME_SUBJECT)
      .sort(byCloseness)
      .map((each) => ({ ...each, conflicts: inConflict(...each.pair) }));
    // Every conflict is listed, since the prompt warns of each. One duplicate is enough to point out a repeat.
    const duplicate = close.find(({ conflicts }) => !conflicts);
    found.push(...close.filter((each) => each.conflicts || each === duplicate));
  });
  found.sort(byCloseness);
  return {
    conflicts: found.filter(({ conflicts }) => conflicts).map(({ pair }) => pair),
    duplicates: found.filter(({ conflicts }) => !conflicts).map(({ pair }) => pair),
  };
}

function byCloseness(a: { closeness: number }, b: { closeness: number }): number {
  return b.closeness - a.closeness;
}

function olderFirst(a: Memory, b: Memory): [Memory, Memory] {
  return a.updatedAt <= b.updatedAt ? [a, b] : [b, a];
}
