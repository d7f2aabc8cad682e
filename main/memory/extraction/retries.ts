import { type ErrorCode, TacitError } from '../../../shared/errors.ts';
import { agentOf } from '../../../shared/other-agents.ts';
import type { ExtractionContext } from './context.ts';
import type { Job } from './job.ts';

/** The pauses between tries. A new process tries at once, but the count of failures carries over. */
const RETRY_DELAYS_MS = [2_000, 30_000, 300_000];
export const MAX_TRIES = RETRY_DELAYS_MS.length + 1;
const BEYOND_RETRY: ErrorCode[] = ['limit', 'secret', 'newer-format'];
const DAY_MS = 86_400_000;
/** How old a turn of another agent must be for each try. The last is by the on-device rules. */
const AGE_FOR_TRY_MS = [0, 0, 3_600_000, DAY_MS];

const isForAgent = ({ chatId, provider }: Job): boolean => Boolean(agentOf(chatId) && provider);

/** Each turn of that agent starts a new process, so a short outage would otherwise use up the tries. */
export function isResting(job: Job, ageMs: number): boolean {
  return isForAgent(job) && job.failures > 0 && ageMs <= (AGE_FOR_TRY_MS[job.failures] ?? 0);
}

/** Nobody watches a turn of another agent wait, so after a day without its model the on-device rules read it. */
export function hasWaitedEnough(job: Job, ageMs: number, hasModel: boolean): boolean {
  return isForAgent(job) && ageMs > DAY_MS && (!hasModel || job.failures > 0);
}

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
