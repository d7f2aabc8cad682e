import { TacitError } from '../../../shared/errors.ts';
import { createQueue } from '../../platform/queue.ts';
import type { MemoryTable } from './memory-table.ts';

/** Orders a collection's work: one write at a time, and one step of a write, or one refresh, at a time. */
export class Gate {
  readonly #writes = createQueue();
  readonly #turns = createQueue();
  readonly #table: MemoryTable;
  #writing = false;
  #closed = false;

  constructor(table: MemoryTable) {
    this.#table = table;
  }

  /** Listeners hear of what `work` changed, also when it fails halfway. */
  turn<T>(work: () => Promise<T>): Promise<T> {
    return this.#turns(() => work().finally(() => this.#table.publish()));
  }

  async step<T>(work: () => Promise<T>): Promise<T> {
    if (!this.#writing) throw new TacitError('internal', 'Memories can be changed only inside a write.');
    return this.turn(work);
  }

  async write<T>(work: () => Promise<T>): Promise<T> {
    if (this.#closed) throw new TacitError('closed', 'This memory is closed. Open it again to change it.');
    return this.#writes(work);
  }

  /** Lets steps through while `work` runs, and waits for any that it left running. */
  async admit<T>(work: () => Promise<T>): Promise<T> {
    await this.turn(() => this.#table.prepareLookups());
    this.#writing = true;
    try {
      return await work();
    } finally {
      this.#writing = false;
      await this.turn(async () => undefined);
    }
  }

  /** Runs `last` after the writes that were already asked for. */
  async close(last?: () => Promise<void>): Promise<void> {
    const wasOpen = !this.#closed;
    this.#closed = true;
    await this.#writes(async () => (wasOpen ? last?.() : undefined));
  }
}
