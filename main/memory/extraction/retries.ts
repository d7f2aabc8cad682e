import { type ErrorCode, TacitError } from '../../../shared/errors.ts';
import type { ExtractionContext } from './context.ts';

/** The pauses between tries. A new process tries at once, but the count of failures carries over. */
const RETRY_DELAYS_MS = [2_000, 30_000, 300_000];
export const MAX_TRIES = RETRY_DELAYS_MS.length + 1;
const BEYOND_RETRY: ErrorCode[] = ['limit', 'secret', 'newer-format'];

/** Resolves to the pause before the next try, or removes the job and resolves to undefined. */
export async function recordFailure(
  { jobs, collection }: ExtractionContext,
  key: string,
  failures: number,
  error: unknown,
): Promise<number | undefined> {
  const isFinal = error instanceof TacitError && BEYOND_RETRY.includes(error.code);
  const delayMs = isFinal ? undefined : RETRY_DELAYS_MS[failures - 1];
  await collection
    .write(async () => {
      const job = await jobs.read(key);
      await (job && delayMs ? jobs.write(key, { ...job, failures }) : jobs.remove(key));
    })
    // The user hears of the first error. If the store refuses this too, the job stays for the next start.
    .catch(() => {});
  return delayMs;
}
