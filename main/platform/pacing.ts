import { setImmediate } from 'node:timers/promises';

/** Several loops may each take a slice, and a garbage collection its turn, before a timer gets to run. */
const SLICE_MS = 4;

/** The first use of `performance` would load a dozen of Node's modules. */
const now = (): number => process.uptime() * 1_000;

/** Visits every item in order, and lets the event loop run every few milliseconds. */
export async function inSlices<T>(items: Iterable<T>, visit: (item: T) => unknown): Promise<void> {
  let until = now() + SLICE_MS;
  let visited = 0;
  for (const item of items) {
    const result = visit(item);
    if (result instanceof Promise) await result;
    else if (++visited % 16 !== 0) continue;
    if (now() < until) continue;
    await setImmediate();
    until = now() + SLICE_MS;
  }
}

export async function mapInSlices<T, R>(items: Iterable<T>, map: (item: T) => R): Promise<R[]> {
  const results: R[] = [];
  await inSlices(items, (item) => results.push(map(item)));
  return results;
}

/** Waits for the event, but no longer than this. */
export function within(event: Promise<void>, ms: number): Promise<void> {
  return new Promise((resolve) => {
    // Timers run before pending reads, so on a busy machine the reads get one more turn.
    const timer = setTimeout(() => resolve(setImmediate()), ms);
    void event.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
