// How long a chat waits for a server, and how often it asks again.
import { setTimeout as sleep } from 'node:timers/promises';
import { ModelError } from './errors.ts';

/** A local server may load the model and read the prompt on a CPU, and may send a call only when it is whole. */
export const SILENT_MINUTES = { hosted: 10, local: 30 };
const RETRY_WAITS_MS = [500, 2_000];
const LONGEST_WAIT_MS = 30_000;

/** Runs `work` with a signal that also fires when the server falls silent. `work` calls `heard` for any byte. */
export async function withIdleTimer<T>(
  signal: AbortSignal,
  minutes: number,
  work: (signal: AbortSignal, heard: () => void) => Promise<T>,
): Promise<T> {
  const idle = new AbortController();
  const message = `The model sent nothing for ${minutes} minutes. Check that its server still runs, then retry.`;
  const timer = setTimeout(() => idle.abort(new ModelError('reply', message)), minutes * 60_000);
  try {
    return await work(AbortSignal.any([signal, idle.signal]), () => timer.refresh());
  } finally {
    clearTimeout(timer);
  }
}

/** The only retry layer. `busy` failures come before any of the reply, so nothing is ever shown twice. */
export async function withRetries<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  for (const usualWait of RETRY_WAITS_MS) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ModelError) || error.kind !== 'busy') throw error;
      const wait = error.refusal?.retryAfterMs ?? usualWait;
      if (wait > LONGEST_WAIT_MS) throw error;
      await sleep(wait, undefined, { signal });
    }
  }
  return work();
}
