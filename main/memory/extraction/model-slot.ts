import { setTimeout as sleep } from 'node:timers/promises';
import { TacitError } from '../../../shared/errors.ts';
import type { ExtractionOutcome } from '../../../shared/memory.ts';
import { NOTHING_KEPT, runJob } from './run-job.ts';
import type { Complete } from './types.ts';
import type { Workspace } from './workspace.ts';

const CLAIM_POLL_MS = 100;

/** One request, which ends at the signal or the timeout even if `complete` heeds neither. */
async function request(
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

/** A project makes one request at a time, across processes, and none while a chat wants the model. */
export class ModelSlot {
  readonly #workspace: Workspace;
  #current?: { chatId?: string; controller: AbortController };
  #holds = 0;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get isHeld(): boolean {
    return this.#holds > 0;
  }

  hold(): () => void {
    let held = true;
    this.#holds++;
    this.#current?.controller.abort();
    return () => {
      if (held) this.#holds--;
      held = false;
    };
  }

  cutOff(chatId: string): void {
    if (this.#current?.chatId === chatId) this.#current.controller.abort();
  }

  /** Undefined if the job was cut off, which does not count against it. */
  async run(
    key: string,
    chatId: string | undefined,
    complete: Complete,
  ): Promise<ExtractionOutcome | undefined> {
    const { collection, host, jobs } = this.#workspace;
    const controller = new AbortController();
    const { signal } = controller;
    this.#current = { chatId, controller };
    let release: (() => Promise<void>) | undefined;
    try {
      while (!release) {
        if (signal.aborted || this.isHeld) return undefined;
        // A claim would create a directory that the user has deleted.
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
      this.#current = undefined;
      await release?.();
    }
  }
}
