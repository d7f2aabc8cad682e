import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { FileProblem, Memory, MemoryScope } from '../../../../shared/memory.ts';
import type { Clock } from '../../../platform/clock.ts';
import { errorCode, requireLinkTarget, storageError } from '../../../platform/files.ts';
import { type Lock, tryLock, withLock } from '../../../platform/lock.ts';
import type { CollectionStorage } from '../create-collection.ts';
import type { HistoryRecord } from '../history.ts';
import { TICK_MS } from './disk.ts';
import { decodeFacts, encodeFacts, FACT_CACHE, type FactCache, WORTH_CACHING } from './fact-cache.ts';
import { FileBackend } from './file-backend.ts';
import { HandEdits } from './hand-edits.ts';
import { HistoryFile } from './history-file.ts';
import { mendIndex } from './index-edits.ts';
import { MemoryDirectory } from './memory-directory.ts';
import { StateDir } from './state-dir.ts';
import { Watcher } from './watcher.ts';

/**
 * A store this small is checked file by file every time. Only on Linux is a file's event ready as soon
 * as the change is made, so elsewhere the watcher is relied on only for much larger stores.
 */
const SMALL_STORE = process.platform === 'linux' ? 64 : 2_000;

interface FileStoreOptions {
  dir: string;
  scope: MemoryScope;
  clock: Clock;
  /** Called when the disk may have changed. Without it nothing is watched. */
  onChange?: () => void;
}

/** Keeps one process in step with a memory directory that other processes, and people, change too. */
export class FileStore implements CollectionStorage {
  readonly scope: MemoryScope;
  readonly dir: string;
  readonly directory: MemoryDirectory;
  readonly state: StateDir;
  readonly backend: FileBackend;
  readonly #history: HistoryFile;
  readonly #handEdits: HandEdits;
  #onChange: (() => void) | undefined;
  #watcher: Watcher | undefined;
  #lock: Lock | undefined;
  #isLoaded = false;
  /** A memory that changes during a refresh was changed by someone else. */
  #isRefreshing = false;
  #indexNeedsCheck = true;
  /** The cache on disk holds a text that has since changed or gone. */
  #cacheIsStale = false;

  constructor({ dir, scope, clock, onChange }: FileStoreOptions) {
    this.scope = scope;
    this.dir = dir;
    this.#onChange = onChange;
    this.directory = new MemoryDirectory(dir, scope, {
      changed: (before, after) => this.#changed(before, after),
      entering: (folder) => this.#watcher?.enter(folder),
    });
    this.state = new StateDir(dir, () => this.directory.facts.files.size >= WORTH_CACHING);
    this.#history = new HistoryFile(dir);
    this.#handEdits = new HandEdits(this.#history, this.directory.table, clock);
    this.backend = new FileBackend(this.directory, this.#history, this.state);
  }

  problems(): FileProblem[] {
    return this.directory.problems();
  }

  /** `also` names facts to look at whatever the watcher says. */
  async refresh(also: readonly string[] | 'all' = []): Promise<void> {
    const { directory } = this;
    // Memories on a drive that is not mounted must not pass for no memories, or for a reset.
    requireLinkTarget(this.dir);
    const problems = JSON.stringify(this.problems());
    if (!this.#isLoaded) await this.#open();
    else {
      const heard = (await this.#watcher?.drain()) ?? 'all';
      const everything = heard === 'all' || also === 'all' || directory.facts.files.size <= SMALL_STORE;
      this.#isRefreshing = true;
      const loading = directory.load(everything ? 'all' : [...new Set([...heard, ...also])]);
      if (await loading.finally(() => (this.#isRefreshing = false))) this.#indexNeedsCheck = true;
    }
    directory.table.publish(problems !== JSON.stringify(this.problems()));
  }

  /** With the hand edits that the next write will record. */
  async changes(): Promise<HistoryRecord[]> {
    return [...(await this.#history.read()), ...(await this.#handEdits.unrecorded())];
  }

  async prepare(): Promise<void> {
    await this.state.prepare();
    // Reading a large store takes a while, and other processes need not wait for that.
    if (!this.#isLoaded) await this.refresh();
  }

  lock<T>(work: () => Promise<T>): Promise<T> {
    return withLock(this.state.lockPath, (held) => {
      this.#lock = held;
      return work();
    });
  }

  beginWrite(): Promise<void> {
    return this.step(async () => {
      await this.catchUp();
      await this.#saveNoteDates();
      if (!this.#indexNeedsCheck) return;
      for (const path of this.state.leftovers()) rmSync(path, { force: true });
      await mendIndex(this.directory);
      this.#indexNeedsCheck = false;
    });
  }

  /** Deleting the directory deletes the lock too, and another process may have begun a new store there. */
  async step<T>(work: () => Promise<T>): Promise<T> {
    try {
      if (!this.#lock?.isHeld()) throw storageError(this.dir, { code: 'ENOENT' });
      return await work();
    } catch (error) {
      throw errorCode(error) === undefined ? error : storageError(this.dir, error);
    }
  }

  endWrite(): Promise<void> {
    return this.step(() => this.backend.commit().then(() => this.#saveNoteDates()));
  }

  /** Under the lock: reads all that other processes wrote, and records what people changed by hand. */
  async catchUp(): Promise<void> {
    const added = await this.#history.catchUp();
    const ids = added.records?.map(({ id }) => id);
    // Only a full scan makes sure that a subfolder is not a link.
    await this.refresh(ids?.every((id) => !id.includes('/')) ? ids : 'all');
    await this.directory.readIndex();
    await this.#handEdits.record(added);
  }

  async close(): Promise<void> {
    // A read-only directory must still close quietly.
    await this.#saveHandEditsAndCache().catch(() => undefined);
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#onChange = undefined;
  }

  async #saveNoteDates(): Promise<void> {
    const { index, noteDates } = this.directory;
    if (!index.problem) await noteDates.save(index.notes);
  }

  /** Neither is worth waiting for the lock, or creating a store again that was deleted. */
  async #saveHandEditsAndCache(): Promise<void> {
    const hasState = this.state.formatVersion() !== undefined;
    if (this.state.refusal() || !(this.#needsCaching() || (hasState && !this.#handEdits.isEmpty))) return;
    if (!hasState) return this.#saveCache();
    // Without the lock, the cache could bring back a text that another process has just erased.
    const held = await tryLock(this.state.lockPath);
    try {
      if (held) await this.catchUp();
      if (held && this.#needsCaching()) await this.#saveCache();
    } finally {
      held?.release();
    }
  }

  #needsCaching(): boolean {
    const { files, filesRead } = this.directory.facts;
    // A short command is not kept waiting for the sake of a few files.
    const tolerated = this.#watcher ? 0 : files.size / 50;
    return files.size >= WORTH_CACHING && (this.#cacheIsStale || filesRead > tolerated);
  }

  async #saveCache(): Promise<void> {
    // A file written within the last tick of the file clock would have to be left out.
    await setTimeout(TICK_MS + 5);
    await this.refresh('all');
    await this.state.writeCache(FACT_CACHE, await encodeFacts(this.directory));
  }

  async #open(): Promise<void> {
    const { facts, index, table } = this.directory;
    this.#watcher ??= this.#onChange && new Watcher(this.dir, this.#onChange);
    await this.#watcher?.drain();
    let cache: FactCache | undefined;
    try {
      this.#history.skipToEnd();
      const bytes = await this.state.read(FACT_CACHE);
      cache = bytes && (await decodeFacts(bytes));
    } catch {
      // The facts can be read without `.tacit/`. The first write will name what is wrong with it.
    }
    await this.directory.open(cache);
    this.#cacheIsStale = (cache?.files.size ?? 0) > table.size - facts.filesRead - index.notes.size;
    this.#isLoaded = true;
  }

  #changed(before: Memory | undefined, after: Memory | undefined): void {
    if (before && before.content !== after?.content) this.#cacheIsStale = true;
    if (!this.#isRefreshing) return;
    this.#handEdits.add(before, after);
    this.#indexNeedsCheck = true;
  }
}
