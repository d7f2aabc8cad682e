import { setImmediate } from 'node:timers/promises';
import { inSlices } from '../store/pacing.ts';

const RUN_LENGTH = 500;

export async function filterInSlices<T>(items: Iterable<T>, keep: (item: T) => boolean): Promise<T[]> {
  const kept: T[] = [];
  await inSlices(items, (item) => keep(item) && kept.push(item));
  return kept;
}

/** A stable merge sort. The built-in sort finds the two sorted halves, so each merge is a single pass. */
export async function sortInSlices<T>(items: readonly T[], compare: (a: T, b: T) => number): Promise<T[]> {
  if (items.length <= RUN_LENGTH) return items.toSorted(compare);
  const middle = items.length >> 1;
  const left = await sortInSlices(items.slice(0, middle), compare);
  const right = await sortInSlices(items.slice(middle), compare);
  await setImmediate();
  return left.concat(right).sort(compare);
}
