import { TacitError } from '../../../shared/errors.ts';
import type { Clock } from '../../platform/clock.ts';
import { createQueue } from '../../platform/queue.ts';
import type { Backend } from './backend.ts';
import type { Collection, Writer } from './collection.ts';
import { entriesOf, type HistoryRecord } from './history.ts';
import { createWriter } from './writer.ts';

/** Where a collection keeps its memories. Apart from `lock`, no call here overlaps another. */
export interface CollectionStorage extends Pick<Collection, 'scope' | 'dir' | 'state' | 'problems'> {
  readonly backend: Backend;
  /** Brings the backend's table up to date. */
  refresh(): Promise<void>;
  /** Oldest first. */
  changes(): Promise<HistoryRecord[]>;
  /** Runs before the lock is taken. */
  prepare?(): Promise<void>;
  /** Keeps other processes from writing while `work` runs. */
  lock?<T>(work: () => Promise<T>): Promise<T>;
  beginWrite(): Promise<void>;
  /** Runs one of the writer's calls. */
  step?<T>(work: () => Promise<T>): Promise<T>;
  /** Makes all that was written durable. */
  endWrite?(): Promise<void>;
  close?(): Promise<void>;
}

/** Writes run one at a time. A refresh may run between two steps of a write, so reading never waits long. */
export function createCollection(storage: CollectionStorage, clock: Clock): Collection {
  const { scope, dir, state, backend } = storage;
  const { table } = backend;
  const [writes, steps] = [createQueue(), createQueue()];
  let isWriting = false;
  let isClosed = false;

  /** Listeners hear of what `work` changed, also when it fails halfway. */
  function alone<T>(work: () => Promise<T>): Promise<T> {
    return steps(() => work().finally(() => table.publish()));
  }

  async function step<T>(work: () => Promise<T>): Promise<T> {
    if (!isWriting) throw new TacitError('internal', 'Memories can be changed only inside a write.');
    return alone(() => storage.step?.(work) ?? work());
  }
  const writer = createWriter({ backend, scope, clock, step });

  async function writeLocked<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    await alone(() => storage.beginWrite().then(() => table.prepareLookups()));
    isWriting = true;
    try {
      return await work(writer);
    } finally {
      isWriting = false;
      await alone(async () => storage.endWrite?.());
    }
  }

  return {
    scope,
    dir,
    state,
    refresh: () => alone(() => storage.refresh()),
    all: () => table.all(),
    get: (id) => table.get(id),
    findIdentical: (content) => table.findIdentical(content),
    problems: () => storage.problems(),
    history: async (id) => entriesOf(await alone(() => storage.changes()), scope, id),
    subscribe: (listener) => table.subscribe(listener),
    async write(work) {
      if (isClosed) throw new TacitError('closed', 'This memory is closed. Open it again to change it.');
      return writes(async () => {
        await alone(async () => storage.prepare?.());
        return storage.lock?.(() => writeLocked(work)) ?? writeLocked(work);
      });
    },
    async close() {
      const wasOpen = !isClosed;
      isClosed = true;
      await writes(async () => wasOpen && alone(async () => storage.close?.()));
    },
  };
}
