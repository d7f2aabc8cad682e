import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;
const RUN_LENGTH = 500;

/** Yields the items, and lets the event loop run whenever the caller has held it for a few milliseconds. */
export async function* inSlices<T>(items: Iterable<T>): AsyncGenerator<T> {
  let started = performance.now();
  for (const item of items) {
    yield item;
    if (performance.now() - started < SLICE_MS) continue;
    await setImmediate();
    started = performance.now();
  }
}

export async function filterInSlices<T>(items: Iterable<T>, keep: (item: T) => boolean): Promise<T[]> {
  const kept: T[] = [];
  for await (const item of inSlices(items)) if (keep(item)) kept.push(item);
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
