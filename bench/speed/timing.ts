import { setTimeout } from 'node:timers/promises';

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function timeEach(texts: string[], work: (text: string) => unknown): Promise<number[]> {
  const times: number[] = [];
  for (const text of texts) times.push(await timed(() => work(text)));
  return times;
}

/** The longest that a timer had to wait for the event loop while `work` ran. */
export async function longestStall(work: () => Promise<unknown>): Promise<number> {
  let longest = 0;
  let last = performance.now();
  const ticks = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }, 1);
  await work();
  await setTimeout(2);
  clearInterval(ticks);
  return longest;
}
