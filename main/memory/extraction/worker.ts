import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import type { ExtractionOutcome } from '../../../shared/memory.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { JOB_LIFETIME_MS, type Job, PROVIDER_WAIT_MS } from './job.ts';
import { createLane, type Lane } from './lane.ts';
import { createOwnership } from './ownership.ts';
import { request } from './request.ts';
import { NOTHING_KEPT, runJob } from './run-job.ts';
import type { Complete } from './types.ts';
import type { Workspace } from './workspace.ts';

/** The pauses between tries. A new process tries at once, but the count of failures carries over. */
export const RETRY_DELAYS_MS = [2_000, 20_000, 120_000];
/** How often jobs that cannot run here yet are looked at again. It makes no request. */
const RECHECK_MS = 15_000;
const CLAIM_POLL_MS = 100;

type Origin = Pick<Job, 'chatId' | 'turnId'>;

/** Decides when each job runs. On-device jobs have a lane of their own, so no model can hold them up. */
export class Worker {
  readonly #workspace: Workspace;
  readonly #ownership;
  readonly #lanes: Record<'rules' | 'model', Lane>;
  /** The turns that were queued here, or reported as waiting, and still need a final report. */
  readonly #open = new Map<string, Origin>();
  readonly #unconnected = new Set<string>();
  readonly #resting = new Map<string, NodeJS.Timeout | undefined>();
  /** Kept here too, because a full disk cannot record its own failures. */
  readonly #failures = new Map<string, number>();
  #request?: { chatId?: string; controller: AbortController };
  #holds = 0;
  #started = false;
  #stopped = false;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#ownership = createOwnership(workspace.collection.state);
    const onError = (error: unknown): void => {
      for (const origin of this.#open.values())
        this.#report(origin, { state: 'waiting', reason: messageOf(error) });
    };
    this.#lanes = {
      rules: createLane(() => this.#pass('rules'), onError),
      model: createLane(() => this.#pass('model'), onError),
    };
  }

  /** Stores a new job as this process's own. Call it under the lock. */
  async add(key: string, job: Job): Promise<void> {
    await this.#ownership.take(key);
    await this.#workspace.jobs.write(key, job);
    this.#open.set(key, { chatId: job.chatId, turnId: job.turnId });
  }

  wake(): void {
    this.#started = true;
    this.#lanes.rules.wake();
    this.#lanes.model.wake();
  }

  hold(): () => void {
    let held = true;
    this.#holds++;
    this.#request?.controller.abort();
    return () => {
      if (held && --this.#holds === 0 && this.#started) this.#lanes.model.wake();
      held = false;
    };
  }

  async discard(chatId: string): Promise<void> {
    const { jobs, collection } = this.#workspace;
    if (this.#request?.chatId === chatId) this.#request.controller.abort();
    const own = (await jobs.all()).filter(([, job]) => job.chatId === chatId);
    if (own.length === 0) return;
    await collection.write(async () => {
      for (const [key] of own) await jobs.remove(key);
    });
    if (this.#request?.chatId === chatId) this.#request.controller.abort();
    for (const [key] of own) await this.#finish(key, NOTHING_KEPT);
  }

  async idle(): Promise<void> {
    await Promise.all([this.#lanes.rules.idle(), this.#lanes.model.idle()]);
  }

  /** Cuts off the model's work. On-device jobs go on. */
  stopRequests(): void {
    this.#lanes.model.stop();
    this.hold();
  }

  /** Lets a write that has begun end, and gives up the jobs that are left. */
  async stop(): Promise<void> {
    this.#stopped = true;
    this.stopRequests();
    this.#lanes.rules.stop();
    await this.idle();
    for (const timer of this.#resting.values()) clearTimeout(timer);
    for (const key of this.#ownership.keys()) await this.#ownership.release(key);
  }

  async #pass(lane: 'rules' | 'model'): Promise<void> {
    const { jobs } = this.#workspace;
    const open = [...this.#open.keys()];
    const keys = await jobs.keys();
    for (const key of open.filter((own) => !keys.includes(own) && !this.#running.has(own))) {
      await this.#finish(key, NOTHING_KEPT);
    }
    for (const key of keys) {
      if (this.#stopped || (lane === 'model' && this.#holds > 0)) return;
      if (this.#resting.has(key)) continue;
      const job = await jobs.read(key);
      if (!job && lane === 'rules') await this.#dropIfDamaged(key);
      if (!job || (job.provider === undefined) !== (lane === 'rules')) continue;
      this.#running.add(key);
      const ran = await this.#take(key, job).finally(() => this.#running.delete(key));
      if (!ran) this.#lanes[lane].wakeIn(RECHECK_MS);
    }
  }

  readonly #running = new Set<string>();

  /** False if the job has to wait for its provider, or belongs to another process. */
  async #take(key: string, job: Job): Promise<boolean> {
    const { host, clock } = this.#workspace;
    const complete = job.provider === undefined ? undefined : host.model(job.provider);
    const isUnconnected = job.provider !== undefined && !complete;
    const age = clock().getTime() - Date.parse(job.startedAt);
    const isExpired = age > (isUnconnected ? PROVIDER_WAIT_MS : JOB_LIFETIME_MS);
    const origin = { chatId: job.chatId, turnId: job.turnId };

    if (isUnconnected && !isExpired) {
      await this.#ownership.release(key);
      this.#open.delete(key);
      if (!this.#unconnected.has(key)) {
        this.#report(origin, {
          state: 'waiting',
          reason: 'The model that this turn is meant for is not connected.',
        });
      }
      this.#unconnected.add(key);
      return false;
    }
    if (!(await this.#ownership.take(key))) return false;
    this.#open.set(key, origin);
    const expiry = new TacitError('limit', 'This turn waited too long for its model, and was dropped.');
    try {
      if (isExpired) throw expiry;
      const outcome = complete
        ? await this.#runWithModel(key, job, complete)
        : await runJob(this.#workspace, key, undefined);
      if (outcome) await this.#finish(key, outcome);
    } catch (error) {
      await this.#fail(key, job, error);
    }
    return true;
  }

  /** Undefined if it was cut off. One process at a time asks for a project. */
  async #runWithModel(key: string, job: Job, complete: Complete): Promise<ExtractionOutcome | undefined> {
    const { collection, host, jobs } = this.#workspace;
    const controller = new AbortController();
    const { signal } = controller;
    this.#request = { chatId: job.chatId, controller };
    let release: (() => Promise<void>) | undefined;
    try {
      while (!release) {
        if (signal.aborted || this.#holds > 0) return undefined;
        if (!(await jobs.read(key))) return NOTHING_KEPT;
        release = await collection.state.claim('extraction');
        if (!release) await sleep(CLAIM_POLL_MS);
      }
      return await runJob(this.#workspace, key, (prompt) =>
        request(complete, prompt, signal, host.timeoutMs()),
      );
    } catch (error) {
      if (signal.aborted && error === signal.reason) return undefined;
      throw error;
    } finally {
      this.#request = undefined;
      await release?.();
    }
  }

  async #fail(key: string, job: Job, error: unknown): Promise<void> {
    const { jobs, collection } = this.#workspace;
    const failures = Math.max(job.failures, this.#failures.get(key) ?? 0) + 1;
    const isFinal = error instanceof TacitError && ['limit', 'secret', 'newer-format'].includes(error.code);
    const delay = isFinal ? undefined : RETRY_DELAYS_MS[failures - 1];
    const reason = redactSecrets(messageOf(error));
    if (!(await jobs.read(key))) return this.#finish(key, NOTHING_KEPT);

    this.#failures.set(key, failures);
    const retry = (): void => {
      this.#resting.delete(key);
      this.wake();
    };
    this.#resting.set(key, delay === undefined ? undefined : setTimeout(retry, delay).unref());
    await collection
      .write(async () => {
        const current = await jobs.read(key);
        await (current && delay ? jobs.write(key, { ...current, failures }) : jobs.remove(key));
      })
      // The user hears of the first error. If the store refuses this too, the job stays for the next start.
      .catch(() => {});
    if (delay === undefined) await this.#finish(key, { state: 'failed', reason });
    else this.#report(job, { state: 'waiting', reason });
  }

  async #dropIfDamaged(key: string): Promise<void> {
    const { jobs, collection } = this.#workspace;
    if (!(await jobs.keys()).includes(key)) return;
    await collection.write(() => jobs.remove(key));
    if (!this.#open.has(key)) this.#open.set(key, {});
    await this.#finish(key, { state: 'failed', reason: 'A queued turn could not be read, and was dropped.' });
  }

  async #finish(key: string, outcome: ExtractionOutcome): Promise<void> {
    const origin = this.#open.get(key);
    this.#open.delete(key);
    this.#failures.delete(key);
    this.#unconnected.delete(key);
    if (origin) this.#report(origin, outcome);
    await this.#ownership.release(key);
  }

  #report({ chatId, turnId }: Origin, outcome: ExtractionOutcome): void {
    this.#workspace.host.report({ chatId, turnId }, outcome);
  }
}
