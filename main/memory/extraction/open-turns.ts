import type { ExtractionOutcome } from '../../../shared/memory.ts';
import type { StateFiles } from '../store/collection.ts';
import type { ExtractionHost, Turn } from './types.ts';

type Origin = Pick<Turn, 'chatId' | 'turnId'>;

/**
 * The jobs that this process still owes a final report. A job belongs to the process that queued it, so that
 * its receipt reaches the right chat. That claim ends with the process, and then any other may take over.
 */
export class OpenTurns {
  readonly #state: StateFiles;
  readonly #host: ExtractionHost;
  readonly #origins = new Map<string, Origin>();
  readonly #lastReasons = new Map<string, string>();
  readonly #claims = new Map<string, () => Promise<void>>();

  constructor(state: StateFiles, host: ExtractionHost) {
    this.#state = state;
    this.#host = host;
  }

  keys(): string[] {
    return [...this.#origins.keys()];
  }

  open(key: string, { chatId, turnId }: Origin): void {
    this.#origins.set(key, { chatId, turnId });
  }

  async claim(key: string): Promise<boolean> {
    const release = this.#claims.get(key) ?? (await this.#state.claim(`job-${key}`));
    if (release) this.#claims.set(key, release);
    return release !== undefined;
  }

  async release(key: string): Promise<void> {
    const release = this.#claims.get(key);
    this.#claims.delete(key);
    await release?.();
  }

  async releaseAll(): Promise<void> {
    for (const key of [...this.#claims.keys()]) await this.release(key);
  }

  /** Says why a turn waits, unless that is what was said last. */
  wait(key: string, reason: string): void {
    const origin = this.#origins.get(key);
    if (!origin || this.#lastReasons.get(key) === reason) return;
    this.#lastReasons.set(key, reason);
    this.#host.report(origin, { state: 'waiting', reason });
  }

  async finish(key: string, outcome: ExtractionOutcome): Promise<void> {
    const origin = this.#origins.get(key);
    this.#origins.delete(key);
    this.#lastReasons.delete(key);
    await this.release(key);
    if (origin) this.#host.report(origin, outcome);
  }
}
