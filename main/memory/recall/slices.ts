import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 8;
const ITEMS_BETWEEN_CLOCK_READS = 8;

/** A loop that lets the event loop run every few milliseconds. Short work never waits. */
export async function inSlices<T>(items: Iterable<T>, work: (item: T) => void): Promise<void> {
  let deadline = performance.now() + SLICE_MS;
  let count = 0;
  for (const item of items) {
    work(item);
    if (++count % ITEMS_BETWEEN_CLOCK_READS === 0 && performance.now() > deadline) {
      await setImmediate();
      deadline = performance.now() + SLICE_MS;
    }
  }
}
