import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import type { ExtractionOutcome } from '../../../shared/memory.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { askerFor } from './ask-model.ts';
import type { ExtractionContext } from './context.ts';
import type { Job } from './job.ts';
import { MAX_TRIES, nextStepOf, retryDelayMs } from './retries.ts';
import { NOTHING_KEPT, runJob } from './run-job.ts';
import type { Complete, Turn } from './types.ts';

/** How often jobs that cannot run here yet are looked at again. Looking makes no request. */
const RECHECK_MS = 15_000;
const CLAIM_POLL_MS = 100;
const EXPIRED = 'This turn waited too long for its model, and was dropped.';

/** What this process knows about a job, beside its file. */
export interface Entry {
  key: string;
  needsModel: boolean;
  /** The turn to which this process still owes a final report. */
  turn?: Pick<Turn, 'chatId' | 'turnId'>;
  lastReason?: string;
  /** A job belongs to one process, so that its receipt reaches the right chat. The claim ends with the process. */
  releaseClaim?: () => Promise<void>;
  /** Counted here as well as in the file, because a full disk cannot record its own failures. */
  failures?: number;
  /** When it may be tried again. A job that was given up never is, even if its file could not be removed. */
  retry?: NodeJS.Timeout | 'never';
}

async function release(entry: Entry): Promise<void> {
  const { releaseClaim } = entry;
  entry.releaseClaim = undefined;
  await releaseClaim?.();
}

/**
 * Decides when each stored job runs. A pass over the queue runs on-device jobs itself, and starts at most
 * one model request beside it, so that a slow model holds up only other requests.
 */
export class ExtractionQueue {
  readonly #context: ExtractionContext;
  readonly #entries = new Map<string, Entry>();
  readonly #chatsBeingDiscarded = new Set<string | undefined>();
  #state: 'new' | 'started' | 'stopped' = 'new';
  #pass?: Promise<void>;
  #passAgain = false;
  #recheck?: NodeJS.Timeout;
  #request?: { entry: Entry; cutOff: AbortController; done: Promise<void> };
  #holds = 0;

  constructor(context: ExtractionContext) {
    this.#context = context;
  }

  /** Stores a new job as this process's own. Call it under the lock. */
  async add(key: string, job: Job): Promise<void> {
    const { chatId, turnId, provider } = job;
    const entry: Entry = { key, needsModel: provider !== undefined, turn: { chatId, turnId } };
    await this.#claim(entry);
    await this.#context.jobs.write(key, job).catch(async (error: unknown) => {
      await release(entry);
      throw error;
    });
    this.#entries.set(key, entry);
  }

  start(): void {
    if (this.#state === 'new') this.#state = 'started';
    this.#wake();
  }

  /** Cuts off the model's request and starts no other until the result is called. On-device jobs go on. */
  hold(): () => void {
    let held = true;
    this.#holds++;
    this.#request?.cutOff.abort();
    return () => {
      if (held) this.#holds--;
      held = false;
      this.#wake();
    };
  }

  /** The pass that follows finds the jobs gone, and reports that. */
  async discard(chatId: string): Promise<void> {
    const { jobs, collection } = this.#context;
    this.#chatsBeingDiscarded.add(chatId);
    if (this.#request?.entry.turn?.chatId === chatId) this.#request.cutOff.abort();
    try {
      const own = (await jobs.all()).filter(([, job]) => job.chatId === chatId);
      if (own.length > 0) await collection.write(() => Promise.all(own.map(([key]) => jobs.remove(key))));
    } finally {
      this.#chatsBeingDiscarded.delete(chatId);
    }
    this.#wake();
  }

  async idle(): Promise<void> {
    while (this.#pass || this.#request) await (this.#pass ?? this.#request?.done);
  }

  /** Lets a write that has begun end, and leaves the other jobs to the next process. */
  async stop(): Promise<void> {
    this.#state = 'stopped';
    await this.idle();
    clearTimeout(this.#recheck);
    for (const entry of this.#entries.values()) {
      clearTimeout(entry.retry);
      await release(entry);
    }
  }

  #wake(): void {
    if (this.#state !== 'started') return;
    this.#passAgain = true;
    this.#pass ??= (async () => {
      while (this.#passAgain && this.#state === 'started') {
        this.#passAgain = false;
        await this.#runDueJobs().catch((error: unknown) => this.#reportStalled(error));
      }
      this.#pass = undefined;
    })();
  }

  async #runDueJobs(): Promise<void> {
    const { jobs } = this.#context;
    // Once true it stays so for this pass, or a later turn could be sent ahead of one that was passed over.
    let modelIsBusy = this.#request !== undefined;
    const known = [...this.#entries.values()].filter((entry) => entry !== this.#request?.entry);
    const keys = new Set(await jobs.keys());
    for (const entry of known.filter(({ key }) => !keys.has(key))) {
      clearTimeout(entry.retry);
      this.#entries.delete(entry.key);
      await this.#finish(entry, NOTHING_KEPT);
    }
    for (const key of keys) {
      if (this.#state === 'stopped') return;
      modelIsBusy ||= this.#request !== undefined || this.#holds > 0;
      const seen = this.#entries.get(key);
      if (seen?.retry || (seen?.needsModel && modelIsBusy)) continue;
      const job = await jobs.read(key);
      const entry = this.#entries.get(key) ?? { key, needsModel: job?.provider !== undefined };
      this.#entries.set(key, entry);
      if (!job) await this.#dropIfDamaged(entry);
      else if (!(entry.needsModel && modelIsBusy) && !(await this.#start(entry, job))) {
        clearTimeout(this.#recheck);
        this.#recheck = setTimeout(() => this.#wake(), RECHECK_MS).unref();
      }
    }
  }

  /** False if the job has to wait: for its provider, for a chat, or for the process that it belongs to. */
  async #start(entry: Entry, job: Job): Promise<boolean> {
    const context = this.#context;
    const age = context.clock().getTime() - Date.parse(job.startedAt);
    const complete = job.provider === undefined ? undefined : context.host.model(job.provider);
    const step = nextStepOf(job, age, complete !== undefined);
    if (step === 'wait-to-retry') return release(entry).then(() => false);
    const waits = step === 'wait-for-model';
    // A job that waits here is left free for a process that has its provider.
    if (waits) await release(entry);
    else if (!(await this.#claim(entry))) return false;
    // Another process may have ended it, and reported that, since it was read.
    if (!(await context.jobs.read(entry.key))) return this.#finish(entry, NOTHING_KEPT).then(() => true);
    entry.turn = { chatId: job.chatId, turnId: job.turnId };
    if (waits) this.#reportWaiting(entry, 'The model that this turn is meant for is not connected.');
    if (waits || this.#chatsBeingDiscarded.has(job.chatId)) return false;

    if (step === 'expire') {
      await this.#fail(entry, new TacitError('limit', EXPIRED));
    } else if (step === 'ask-model' && complete) {
      if (this.#holds > 0) return false;
      const cutOff = new AbortController();
      this.#request = { entry, cutOff, done: this.#ask(entry, complete, cutOff.signal) };
    } else {
      if (entry.needsModel) context.host.onRulesInstead?.();
      await this.#settle(entry, runJob(context, entry.key, undefined));
    }
    return true;
  }

  async #ask(entry: Entry, complete: Complete, cutOff: AbortSignal): Promise<void> {
    try {
      await this.#settle(entry, runWithModel(this.#context, entry.key, complete, cutOff));
    } catch (error) {
      return this.#reportStalled(error);
    } finally {
      this.#request = undefined;
    }
    // No await stands between the end of the request and the next pass, or `idle` could resolve in the gap.
    this.#wake();
  }

  /** A run with no outcome was cut off, which does not count against its job. */
  async #settle(entry: Entry, run: Promise<ExtractionOutcome | undefined>): Promise<void> {
    await run.then(
      (outcome) => outcome && this.#finish(entry, outcome),
      (error: unknown) => this.#fail(entry, error),
    );
  }

  async #fail(entry: Entry, error: unknown): Promise<void> {
    const { jobs, collection } = this.#context;
    const job = await jobs.read(entry.key);
    if (!job) return this.#finish(entry, NOTHING_KEPT);
    const reason = redactSecrets(messageOf(error));
    const failures = Math.max(job.failures, entry.failures ?? 0) + 1;
    const delayMs = retryDelayMs(failures, error);
    [entry.failures, entry.retry] = [failures, 'never'];
    await collection
      .write(async () => {
        const stored = await jobs.read(entry.key);
        await (stored && delayMs ? jobs.write(entry.key, { ...stored, failures }) : jobs.remove(entry.key));
      })
      // The user hears of the first error. If the store refuses this too, the job stays for the next start.
      .catch(() => {});
    if (delayMs === undefined) return this.#finish(entry, { state: 'failed', reason });
    entry.retry = setTimeout(() => {
      entry.retry = undefined;
      this.#wake();
    }, delayMs).unref();
    this.#reportWaiting(entry, `${reason} (try ${failures} of ${MAX_TRIES})`);
  }

  async #dropIfDamaged(entry: Entry): Promise<void> {
    const { jobs, collection } = this.#context;
    if (!(await jobs.keys()).includes(entry.key)) return;
    await collection.write(() => jobs.remove(entry.key));
    entry.turn ??= {};
    await this.#finish(entry, {
      state: 'failed',
      reason: 'A queued turn could not be read, and was dropped.',
    });
  }

  async #claim(entry: Entry): Promise<boolean> {
    entry.releaseClaim ??= await this.#context.collection.state.claim(`job-${entry.key}`);
    return entry.releaseClaim !== undefined;
  }

  #reportWaiting(entry: Entry, reason: string): void {
    if (!entry.turn || entry.lastReason === reason) return;
    entry.lastReason = reason;
    this.#context.host.report(entry.turn, { state: 'waiting', reason });
  }

  /** The queue itself could not be read or written. */
  #reportStalled(error: unknown): void {
    for (const entry of this.#entries.values()) this.#reportWaiting(entry, messageOf(error));
  }

  async #finish(entry: Entry, outcome: ExtractionOutcome): Promise<void> {
    const { turn } = entry;
    entry.turn = undefined;
    await release(entry);
    if (turn) this.#context.host.report(turn, outcome);
  }
}

/** Runs a job once no other process is making a request for this project. Undefined if it was cut off. */
async function runWithModel(
  context: ExtractionContext,
  key: string,
  complete: Complete,
  cutOff: AbortSignal,
): Promise<ExtractionOutcome | undefined> {
  const { collection, host, jobs } = context;
  while (!cutOff.aborted) {
    // A claim would create a directory that the user has deleted.
    if (!(await jobs.read(key))) return NOTHING_KEPT;
    const releaseClaim = await collection.state.claim('extraction');
    if (releaseClaim) {
      return runJob(context, key, askerFor(host, complete, cutOff))
        .catch((error) => (cutOff.aborted && error === cutOff.reason ? undefined : Promise.reject(error)))
        .finally(releaseClaim);
    }
    await sleep(CLAIM_POLL_MS);
  }
  return undefined;
}
