import { setTimeout as sleep } from 'node:timers/promises';
import { TacitError } from '../../../shared/errors.ts';
import type { ExtractionOutcome } from '../../../shared/memory.ts';
import type { ExtractionContext } from './context.ts';
import { NOTHING_KEPT, runJob } from './run-job.ts';
import type { Complete } from './types.ts';

const CLAIM_POLL_MS = 100;

/** One request, which ends at the signal or the timeout even if `complete` heeds neither. */
export async function request(
  complete: Complete,
  prompt: string,
  cutOff: AbortSignal,
  timeoutMs: number,
): Promise<string> {
  cutOff.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  const abort = (): void => controller.abort(cutOff.reason);
  const late = `The model did not answer within ${Math.ceil(timeoutMs / 1_000)} seconds. A slow one needs a longer extraction timeout.`;
  const timer = setTimeout(() => controller.abort(new TacitError('model', late)), timeoutMs);
  cutOff.addEventListener('abort', abort);
  try {
    // A library user's function may resolve to anything, such as the null content of a refusal.
    const reply: unknown = await Promise.race([aborted, complete(prompt, { signal })]);
    return typeof reply === 'string' ? reply : '';
  } finally {
    clearTimeout(timer);
    cutOff.removeEventListener('abort', abort);
  }
}

/** Runs a job once no other process is making a request for this project. Undefined if it was cut off. */
export async function runWithModel(
  context: ExtractionContext,
  key: string,
  complete: Complete,
  cutOff: AbortSignal,
): Promise<ExtractionOutcome | undefined> {
  const { collection, host, jobs } = context;
  let release: (() => Promise<void>) | undefined;
  try {
    while (!release) {
      if (cutOff.aborted) return undefined;
      // A claim would create a directory that the user has deleted.
      if (!(await jobs.read(key))) return NOTHING_KEPT;
      release = await collection.state.claim('extraction');
      if (!release) await sleep(CLAIM_POLL_MS);
    }
    return await runJob(context, key, (prompt) => request(complete, prompt, cutOff, host.timeoutMs()));
  } catch (error) {
    if (cutOff.aborted && error === cutOff.reason) return undefined;
    throw error;
  } finally {
    await release?.();
  }
}
