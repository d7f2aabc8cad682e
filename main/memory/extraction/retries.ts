import { type ErrorCode, TacitError } from '../../../shared/errors.ts';
import type { Job } from './job.ts';
import type { Workspace } from './workspace.ts';

/** The pauses between tries. A new process tries at once, but the count of failures carries over. */
const RETRY_DELAYS_MS = [2_000, 30_000, 300_000];
const MAX_TRIES = RETRY_DELAYS_MS.length + 1;
const BEYOND_RETRY: ErrorCode[] = ['limit', 'secret', 'newer-format'];

/** Which failed jobs are resting, and for how long. */
export class Retries {
  readonly #workspace: Workspace;
  readonly #onDue: () => void;
  /** A job that was given up rests without a timer, in case it could not be removed. */
  readonly #resting = new Map<string, NodeJS.Timeout | undefined>();
  /** Kept here too, because a full disk cannot record its own failures. */
  readonly #failures = new Map<string, number>();

  constructor(workspace: Workspace, onDue: () => void) {
    this.#workspace = workspace;
    this.#onDue = onDue;
  }

  isResting(key: string): boolean {
    return this.#resting.has(key);
  }

  /** Counts a failure. Resolves to which try it was, or removes the job and resolves to undefined. */
  async record(key: string, job: Job, error: unknown): Promise<string | undefined> {
    const { jobs, collection } = this.#workspace;
    const failures = Math.max(job.failures, this.#failures.get(key) ?? 0) + 1;
    const isFinal = error instanceof TacitError && BEYOND_RETRY.includes(error.code);
    const delay = isFinal ? undefined : RETRY_DELAYS_MS[failures - 1];
    this.#failures.set(key, failures);
    this.#resting.set(key, undefined);
    await collection
      .write(async () => {
        const current = await jobs.read(key);
        await (current && delay ? jobs.write(key, { ...current, failures }) : jobs.remove(key));
      })
      // The user hears of the first error. If the store refuses this too, the job stays for the next start.
      .catch(() => {});
    if (delay === undefined) return undefined;

    const due = (): void => {
      this.#resting.delete(key);
      this.#onDue();
    };
    this.#resting.set(key, setTimeout(due, delay).unref());
    return `try ${failures} of ${MAX_TRIES}`;
  }

  stop(): void {
    for (const timer of this.#resting.values()) clearTimeout(timer);
  }
}
