import { messageOf, TacitError } from '../../../shared/errors.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { JOB_LIFETIME_MS, type Job, PROVIDER_WAIT_MS } from './job.ts';
import { createLane, type Lane } from './lane.ts';
import { ModelSlot } from './model-slot.ts';
import { OpenTurns } from './open-turns.ts';
import { Retries } from './retries.ts';
import { NOTHING_KEPT, runJob } from './run-job.ts';
import type { Workspace } from './workspace.ts';

/** How often jobs that cannot run here yet are looked at again. It makes no request. */
const RECHECK_MS = 15_000;

type Extractor = 'rules' | 'model';

/** Decides when each job runs. On-device jobs have a lane of their own, so no model can hold them up. */
export class Worker {
  readonly #workspace: Workspace;
  readonly #turns: OpenTurns;
  readonly #slot: ModelSlot;
  readonly #retries: Retries;
  readonly #lanes: Record<Extractor, Lane>;
  readonly #running = new Set<string>();
  /** Chats whose jobs are being removed. */
  readonly #discarding = new Set<string | undefined>();
  #state: 'new' | 'started' | 'stopped' = 'new';

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    this.#turns = new OpenTurns(workspace.collection.state, workspace.host);
    this.#slot = new ModelSlot(workspace);
    this.#retries = new Retries(workspace, () => this.#wake());
    const onError = (error: unknown): void => {
      for (const key of this.#turns.keys()) this.#turns.wait(key, messageOf(error));
    };
    this.#lanes = {
      rules: createLane(() => this.#pass('rules'), onError),
      model: createLane(() => this.#pass('model'), onError),
    };
  }

  /** Stores a new job as this process's own. Call it under the lock. */
  async add(key: string, job: Job): Promise<void> {
    await this.#turns.claim(key);
    await this.#workspace.jobs.write(key, job);
    this.#turns.open(key, job);
  }

  start(): void {
    if (this.#state === 'new') this.#state = 'started';
    this.#wake();
  }

  hold(): () => void {
    const release = this.#slot.hold();
    return () => {
      release();
      this.#wake();
    };
  }

  /** The pass that follows finds the jobs gone, and reports that. */
  async discard(chatId: string): Promise<void> {
    const { jobs, collection } = this.#workspace;
    this.#discarding.add(chatId);
    this.#slot.cutOff(chatId);
    try {
      const own = (await jobs.all()).filter(([, job]) => job.chatId === chatId);
      if (own.length > 0) await collection.write(() => Promise.all(own.map(([key]) => jobs.remove(key))));
    } finally {
      this.#discarding.delete(chatId);
    }
    this.#wake();
  }

  async idle(): Promise<void> {
    await Promise.all([this.#lanes.rules.idle(), this.#lanes.model.idle()]);
  }

  /** Cuts off the model's work. On-device jobs go on. */
  stopRequests(): void {
    this.#lanes.model.stop();
    this.#slot.hold();
  }

  /** Lets a write that has begun end, and gives up the jobs that are left. */
  async stop(): Promise<void> {
    this.#state = 'stopped';
    this.#lanes.rules.stop();
    await this.idle();
    this.#retries.stop();
    await this.#turns.releaseAll();
  }

  #wake(): void {
    if (this.#state === 'started') for (const lane of Object.values(this.#lanes)) lane.wake();
  }

  async #pass(extractor: Extractor): Promise<void> {
    const { jobs } = this.#workspace;
    const open = this.#turns.keys();
    const keys = new Set(await jobs.keys());
    for (const key of open) {
      if (!keys.has(key) && !this.#running.has(key)) await this.#turns.finish(key, NOTHING_KEPT);
    }
    for (const key of keys) {
      if (this.#state === 'stopped' || (extractor === 'model' && this.#slot.isHeld)) return;
      if (this.#retries.isResting(key)) continue;
      const job = await jobs.read(key);
      if (!job && extractor === 'rules') await this.#dropIfDamaged(key);
      if (!job || (job.provider === undefined ? 'rules' : 'model') !== extractor) continue;
      this.#running.add(key);
      const ran = await this.#tryJob(key, job).finally(() => this.#running.delete(key));
      if (!ran) this.#lanes[extractor].wakeIn(RECHECK_MS);
    }
  }

  /** False if the job has to wait for its provider, or belongs to another process. */
  async #tryJob(key: string, job: Job): Promise<boolean> {
    const { host, clock, jobs } = this.#workspace;
    const complete = job.provider === undefined ? undefined : host.model(job.provider);
    const isUnconnected = job.provider !== undefined && !complete;
    const age = clock().getTime() - Date.parse(job.startedAt);
    const isExpired = age > (isUnconnected ? PROVIDER_WAIT_MS : JOB_LIFETIME_MS);
    const waits = isUnconnected && !isExpired;
    // A job that waits here is left free for a process that has its provider.
    if (waits) await this.#turns.release(key);
    else if (!(await this.#turns.claim(key))) return false;
    // It may have ended, and been reported, since it was read.
    if (!(await jobs.read(key))) {
      await this.#turns.finish(key, NOTHING_KEPT);
      return true;
    }
    this.#turns.open(key, job);
    if (waits) this.#turns.wait(key, 'The model that this turn is meant for is not connected.');
    if (waits || this.#discarding.has(job.chatId)) return false;

    try {
      if (isExpired)
        throw new TacitError('limit', 'This turn waited too long for its model, and was dropped.');
      const outcome = await (complete
        ? this.#slot.run(key, job.chatId, complete)
        : runJob(this.#workspace, key, undefined));
      if (outcome) await this.#turns.finish(key, outcome);
    } catch (error) {
      if (await jobs.read(key)) await this.#fail(key, job, error);
      else await this.#turns.finish(key, NOTHING_KEPT);
    }
    return true;
  }

  async #fail(key: string, job: Job, error: unknown): Promise<void> {
    const reason = redactSecrets(messageOf(error));
    const attempt = await this.#retries.record(key, job, error);
    if (attempt) this.#turns.wait(key, `${reason} (${attempt})`);
    else await this.#turns.finish(key, { state: 'failed', reason });
  }

  async #dropIfDamaged(key: string): Promise<void> {
    const { jobs, collection } = this.#workspace;
    if (!(await jobs.keys()).includes(key)) return;
    await collection.write(() => jobs.remove(key));
    if (!this.#turns.keys().includes(key)) this.#turns.open(key, {});
    await this.#turns.finish(key, {
      state: 'failed',
      reason: 'A queued turn could not be read, and was dropped.',
    });
  }
}
