import { type FSWatcher, statSync, watch } from 'node:fs';
import { basename, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isMissing } from '../../../platform/files.ts';
import { INDEX_FILE, statIfPresent } from './disk.ts';
import { idOf, isIgnored } from './file-names.ts';

const SETTLE_MS = 40;
const POLL_MS = 1_000;
/** Some file systems report nothing at all, so now and then every file is looked at regardless. */
const POLLS_BETWEEN_SWEEPS = 300;
/** The system drops events without a word once about 16,000 are waiting. */
const OVERFLOW = 4_000;

/** Tells which facts may have changed, so that the others need not be looked at. */
export class Watcher {
  readonly #dir: string;
  readonly #onChange: () => void;
  readonly #watches = new Map<string, { watcher: FSWatcher; inode: string }>();
  readonly #poll: NodeJS.Timeout;
  #settling: NodeJS.Timeout | undefined;
  #changed = new Set<string>();
  #lostTrack = true;
  #failed = false;
  #burst = 0;

  /** `onChange` is called soon after a change, and regularly while the directory cannot be watched. */
  constructor(dir: string, onChange: () => void) {
    this.#dir = dir;
    this.#onChange = onChange;
    let polls = 0;
    this.#poll = setInterval(() => {
      if (++polls % POLLS_BETWEEN_SWEEPS === 0) this.#lostTrack = true;
      if (!this.#isReliable()) onChange();
    }, POLL_MS).unref();
  }

  /** Watches a folder. One that was replaced by another of the same name is watched afresh. */
  enter(folder: string): void {
    const path = join(this.#dir, folder);
    const inode = inodeOf(path);
    if (this.#watches.get(folder)?.inode === inode) return;
    this.#unwatch(folder);
    if (!inode) return;
    try {
      const watcher = watch(path, { persistent: false }, (_event, name) => this.#heard(folder, name));
      watcher.on('error', () => this.#loseTrackOf(folder));
      this.#watches.set(folder, { watcher, inode });
    } catch (error) {
      if (!isMissing(error)) this.#failed = true;
    }
  }

  /** The ids that may have changed since the last call, including a change made just before this one. */
  async drain(): Promise<Set<string> | 'all'> {
    // Between two immediates the event loop polls once, which delivers every event that is waiting.
    await setImmediate();
    await setImmediate();
    const changed = this.#isReliable() ? this.#changed : 'all';
    [this.#changed, this.#lostTrack, this.#failed] = [new Set(), false, false];
    return changed;
  }

  close(): void {
    clearInterval(this.#poll);
    clearTimeout(this.#settling);
    for (const folder of this.#watches.keys()) this.#unwatch(folder);
  }

  /** Moving a parent directory away raises no event, so the directory itself is looked at. */
  #isReliable(): boolean {
    return !this.#lostTrack && !this.#failed && this.#watches.get('')?.inode === inodeOf(this.#dir);
  }

  #heard(folder: string, name: string | null): void {
    if (this.#burst++ === 0) void setImmediate().then(() => (this.#burst = 0));
    const path = folder ? `${folder}/${name}` : String(name);
    const id = idOf(path);
    if (name === null || name === basename(join(this.#dir, folder)) || this.#burst > OVERFLOW)
      this.#loseTrackOf(folder);
    else if (isIgnored(path) && path !== INDEX_FILE) return;
    else if (this.#watches.has(path)) this.#loseTrackOf(path);
    else if (!this.#isPlainFile(path)) this.#lostTrack = true;
    else if (id !== undefined && path !== INDEX_FILE) this.#changed.add(id);
    this.#notifySoon();
  }

  #isPlainFile(path: string): boolean {
    try {
      return statIfPresent(join(this.#dir, path))?.isFile() ?? true;
    } catch {
      return false;
    }
  }

  /** A deleted directory's inode is often given to its successor, so its watches are never reused. */
  #loseTrackOf(folder: string): void {
    for (const watched of this.#watches.keys()) {
      if (!folder || `${watched}/`.startsWith(`${folder}/`)) this.#unwatch(watched);
    }
    this.#lostTrack = true;
    this.#notifySoon();
  }

  #unwatch(folder: string): void {
    this.#watches.get(folder)?.watcher.close();
    this.#watches.delete(folder);
  }

  #notifySoon(): void {
    this.#settling ??= setTimeout(() => {
      this.#settling = undefined;
      this.#onChange();
    }, SETTLE_MS).unref();
  }
}

function inodeOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isDirectory() ? `${stats.dev}:${stats.ino}` : '';
  } catch {
    return '';
  }
}
