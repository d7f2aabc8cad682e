// When a queued turn is tried, tried again or given up.
import { type ErrorCode, TacitError } from '../../../shared/errors.ts';
import { agentOf } from '../../../shared/other-agents.ts';
import type { Job } from './job.ts';

/** The pauses between tries. A new process tries at once, but the count of failures carries over. */
const RETRY_DELAYS_MS = [2_000, 30_000, 300_000];
export const MAX_TRIES = RETRY_DELAYS_MS.length + 1;
const BEYOND_RETRY: ErrorCode[] = ['limit', 'secret', 'newer-format'];
const DAY_MS = 86_400_000;
const PROVIDER_WAIT_MS = 7 * DAY_MS;
const JOB_LIFETIME_MS = 30 * DAY_MS;
/** How old a turn of another agent must be for each try. The last is by the on-device rules. */
const AGE_FOR_TRY_MS = [0, 0, 3_600_000, DAY_MS];

type Step = 'ask-model' | 'run-rules' | 'wait-for-model' | 'wait-to-retry' | 'expire';

export function nextStepOf({ chatId, provider, failures }: Job, ageMs: number, hasModel: boolean): Step {
  const isForAgent = Boolean(agentOf(chatId) && provider);
  // Each turn of another agent starts a new process, so a short outage would otherwise use up the tries.
  if (isForAgent && failures > 0 && ageMs <= (AGE_FOR_TRY_MS[failures] ?? 0)) return 'wait-to-retry';
  if (ageMs > JOB_LIFETIME_MS) return 'expire';
  // Nobody watches such a turn wait, so after a day without its model the on-device rules read it.
  if (provider === undefined || (isForAgent && ageMs > DAY_MS && (!hasModel || failures > 0)))
    return 'run-rules';
  if (hasModel) return 'ask-model';
  return ageMs > PROVIDER_WAIT_MS ? 'expire' : 'wait-for-model';
}

/** Undefined if the job is to be given up. */
export function retryDelayMs(failures: number, error: unknown): number | undefined {
  const isFinal = error instanceof TacitError && BEYOND_RETRY.includes(error.code);
  return isFinal ? undefined : RETRY_DELAYS_MS[failures - 1];
}
