import { rmSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import type { Memory, MemoryScope } from '../../../../shared/memory.ts';
import type { Clock } from '../../../platform/clock.ts';
import type { HistoryRecord } from '../history.ts';
import { TICK_MS } from './disk.ts';
import { decodeFacts, encodeFacts, FACT_CACHE, type FactCache, WORTH_CACHING } from './fact-cache.ts';
import { FileBackend } from './file-backend.ts';
import { type Continuity, HandEdits } from './hand-edits.ts';
import { HistoryFile } from './history-file.ts';
import { mendIndex } from './index-edits.ts';
import { MemoryDirectory } from './memory-directory.ts';
import { StateDir } from './state-dir.ts';
import { Watcher } from './watcher.ts';

/**
 * A store this small is checked file by file every time. Only Linux has its events ready
 * by the time that a change returns, so elsewhere the watcher is trusted much later.
 */
const SMALL_STORE = process.platform === 'linux' ? 64 : 2_000;

interface FileStoreOptions {
  dir: string;
  scope: MemoryScope;
  clock: Clock;
  /** Called when the disk may have changed. Without it nothing is watched. */
  wake?: () => void;
}

/** Keeps one process's picture of a memory directory true. Its methods must not overlap. */
export class FileStore {
  readonly directory: MemoryDirectory;
  readonly state: StateDir;
  readonly backend: FileBackend;
  readonly #dir: string;
  readonly #history: HistoryFile;
  readonly #handEdits: HandEdits;
  #wake: (() => void) | undefined;
  #watcher: Watcher | undefined;
  #loaded = false;
  #reading = false;
  #indexMayBeOff = true;
  /** The cache on disk holds a text that has since changed or gone. */
  #cacheIsBehind = false;

  constructor({ dir, scope, clock, wake }: FileStoreOptions) {
    this.#dir = dir;
    this.#wake = wake;
    this.directory = new MemoryDirectory(dir, scope, {
      changed: (before, after) => this.#changed(before, after),
      entering: (folder) => this.#watcher?.enter(folder),
    });
    this.state = new StateDir(dir, () => this.directory.facts.files.size >= WORTH_CACHING);
    this.#history = new HistoryFile(dir);
    this.#handEdits = new HandEdits(clock);
    this.backend = new FileBackend(this.directory, this.#history, this.state);
  }

  get isLoaded(): boolean {
    return this.#loaded;
  }

  get hasUnrecordedEdits(): boolean {
    return !this.#handEdits.isEmpty;
  }

  get needsCaching(): boolean {
    const { files, opened } = this.directory.facts;
    // A short command is not kept waiting for the sake of a few files.
    const tolerated = this.#watcher ? 0 : files.size / 50;
    return files.size >= WORTH_CACHING && (this.#cacheIsBehind || opened > tolerated);
  }

  /** `also` names facts to look at whatever the watcher says. */
  async refresh(also: readonly string[] | 'all' = []): Promise<void> {
    const { directory } = this;
    const problems = JSON.stringify(directory.problems());
    if (!this.#loaded) await this.#open();
    else {
      const heard = (await this.#watcher?.drain()) ?? 'all';
      const everything = heard === 'all' || also === 'all' || directory.facts.files.size <= SMALL_STORE;
      this.#reading = true;
      const loading = directory.load(everything ? 'all' : [...new Set([...heard, ...also])]);
      if (await loading.finally(() => (this.#reading = false))) this.#indexMayBeOff = true;
    }
    directory.table.publish(problems !== JSON.stringify(directory.problems()));
  }

  /** Under the lock: sees for certain what other processes wrote, and records what people did. */
  async catchUp(): Promise<void> {
    const { wasAbsent } = this.#history;
    const news = await this.#history.catchUp();
    // A scan is the one way into a subfolder that makes sure it is not a link.
    const ids = news?.map(({ id }) => id);
    await this.refresh(ids?.every((id) => !id.includes('/')) ? ids : 'all');
    await this.directory.readIndex();
    if (this.#handEdits.isEmpty) return;
    const edits = await this.#unrecorded(news, wasAbsent);
    this.#handEdits.clear();
    if (edits.length > 0) await this.#history.append(edits, { sync: true });
  }

  /** Under the lock. */
  async tidy(): Promise<void> {
    if (!this.#indexMayBeOff) return;
    for (const path of this.state.leftovers()) rmSync(path, { force: true });
    await mendIndex(this.directory);
    this.#indexMayBeOff = false;
  }

  /** Oldest first, with the hand edits that are still waiting to be recorded. */
  async changes(): Promise<HistoryRecord[]> {
    const recorded = await this.#history.read();
    if (this.#handEdits.isEmpty) return recorded;
    const news = await this.#history.news();
    return [...recorded, ...(await this.#unrecorded(news, this.#history.wasAbsent))];
  }

  /** A save is recorded before its file appears, so a new file's entry can be older than this process's news. */
  async #unrecorded(news: HistoryRecord[] | undefined, wasAbsent: boolean): Promise<HistoryRecord[]> {
    const recorded = news ?? (await this.#history.read());
    const edits = await this.#handEdits.unrecorded(
      recorded,
      continuityOf(news, wasAbsent),
      this.directory.table,
    );
    if (!edits.some(({ action }) => action === 'saved')) return edits;
    const latest = new Map((await this.#history.read()).map(({ id, after }) => [id, after]));
    return edits.filter(({ id, action, after }) => {
      const isRecorded = action === 'saved' && latest.get(id) === after;
      latest.set(id, after);
      return !isRecorded;
    });
  }

  /** Under the lock, so that what another process has just erased is not written back. */
  async saveCache(): Promise<void> {
    // A file written within the last tick of the file clock would have to be left out.
    await setTimeout(TICK_MS + 5);
    await this.refresh('all');
    await this.state.writeCache(FACT_CACHE, await encodeFacts(this.directory));
  }

  stopWatching(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#wake = undefined;
  }

  async #open(): Promise<void> {
    const { facts, index, table } = this.directory;
    this.#watcher ??= this.#wake && new Watcher(this.#dir, this.#wake);
    await this.#watcher?.drain();
    const cache = await this.#readState();
    await this.directory.open(cache);
    this.#cacheIsBehind = (cache?.files.size ?? 0) > table.size - facts.opened - index.notes.size;
    this.#loaded = true;
  }

  async #readState(): Promise<FactCache | undefined> {
    try {
      this.#history.skipToEnd();
      const bytes = await this.state.read(FACT_CACHE);
      return bytes && (await decodeFacts(bytes));
    } catch {
      // The facts can be read without `.tacit/`. The first write will name what is wrong with it.
      return undefined;
    }
  }

  #changed(before: Memory | undefined, after: Memory | undefined): void {
    if (before && before.content !== after?.content) this.#cacheIsBehind = true;
    if (!this.#reading) return;
    this.#handEdits.saw(before, after);
    this.#indexMayBeOff = true;
  }
}

function continuityOf(news: HistoryRecord[] | undefined, wasAbsent: boolean): Continuity {
  if (!news) return 'rewritten';
  return wasAbsent ? 'absent' : 'unbroken';
}
