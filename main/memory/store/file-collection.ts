import { resolve } from 'node:path';
import type { MemoryScope } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { errorCode, storageError } from '../../platform/files.ts';
import { type Lock, tryLock, withLock } from '../../platform/lock.ts';
import type { Collection, Writer } from './collection.ts';
import { FileStore } from './files/file-store.ts';
import { Gate } from './gate.ts';
import { entriesOf } from './history.ts';
import { createWriter } from './writer.ts';

interface FileCollectionOptions {
  dir: string;
  scope: MemoryScope;
  clock: Clock;
  /** For a process that lives on. Without it, each refresh and each write checks every file's size and times. */
  watch: boolean;
}

/** Memories as Markdown files. Touches nothing until `refresh` or `write`. */
export function openFileCollection(options: FileCollectionOptions): Collection {
  const { scope, clock } = options;
  const dir = resolve(options.dir);
  const refresh = (): Promise<void> => gate.turn(() => store.refresh());
  // Nobody waits for this one. If it fails, so will the next that somebody does wait for.
  const wake = (): void => void refresh().catch(() => undefined);
  const store = new FileStore({ dir, scope, clock, wake: options.watch ? wake : undefined });
  const { state, backend } = store;
  const gate: Gate = new Gate(backend.table);
  let lock: Lock | undefined;

  /** Deleting the directory takes the lock with it, and another process may have begun a new one. */
  async function onDisk<T>(work: () => Promise<T>): Promise<T> {
    try {
      if (!lock?.isHeld()) throw storageError(dir, { code: 'ENOENT' });
      return await work();
    } catch (error) {
      throw errorCode(error) === undefined ? error : storageError(dir, error);
    }
  }

  const writer = createWriter({ backend, scope, clock, step: (work) => gate.step(() => onDisk(work)) });

  async function write<T>(work: (writer: Writer) => Promise<T>): Promise<T> {
    await state.prepare();
    // Reading a large store takes a while, and others need not wait for that.
    if (!store.isLoaded) await refresh();
    return withLock(state.lockPath, async (held) => {
      lock = held;
      await gate.turn(() => onDisk(() => store.catchUp().then(() => store.tidy())));
      try {
        return await gate.admit(() => work(writer));
      } finally {
        await onDisk(() => backend.commit());
      }
    });
  }

  /** Neither is worth waiting for the lock, or bringing a deleted store back. */
  async function saveEditsAndCache(): Promise<void> {
    const isOurs = state.formatVersion() !== undefined;
    if (state.refusal() || !(store.needsCaching || (isOurs && store.hasUnrecordedEdits))) return;
    if (!isOurs) return store.saveCache();
    const held = await tryLock(state.lockPath);
    try {
      if (held) await store.catchUp();
      if (held && store.needsCaching) await store.saveCache();
    } finally {
      held?.release();
    }
  }

  return {
    scope,
    dir,
    state,
    refresh,
    all: () => backend.table.all(),
    get: (id) => backend.table.get(id),
    findIdentical: (content) => backend.table.findIdentical(content),
    problems: () => store.directory.problems(),
    history: async (id) => entriesOf(await gate.turn(() => store.changes()), scope, id),
    subscribe: (listener) => backend.table.subscribe(listener),
    write: (work) => gate.write(() => write(work)),
    close: () =>
      gate.close(async () => {
        // A read-only directory must still close quietly.
        await gate.turn(saveEditsAndCache).catch(() => undefined);
        store.stopWatching();
      }),
  };
}
