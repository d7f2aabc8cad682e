import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { TacitError } from '../../../../shared/errors.ts';
import {
  ensureDir,
  errorCode,
  OWNER_ONLY_DIR,
  readIfPresent,
  replaceFile,
  storageError,
  syncPath,
  tempFileOwner,
  writeAtomic,
} from '../../../platform/files.ts';
import { claimStatus, isRunning, tryLock } from '../../../platform/lock.ts';
import { checkedStateName } from '../checks.ts';
import { FORGOTTEN_FOLDER, type StateFiles } from '../collection.ts';
import { CACHE_DIR, STATE_DIR, statIfPresent } from './disk.ts';
import { HISTORY_FILE } from './history-file.ts';

const FORMAT_VERSION = 1;
export const FORMAT_FILE = 'format-version';

/** `.tacit/`. Nothing here is read or written through a symbolic link. */
export class StateDir implements StateFiles {
  readonly path: string;
  readonly lockPath: string;
  readonly #isWorthCaching: () => boolean;

  /** `isWorthCaching` lets a cache into a directory that Tacit has never saved to. */
  constructor(memoryDir: string, isWorthCaching = (): boolean => false) {
    this.path = join(memoryDir, STATE_DIR);
    this.lockPath = join(this.path, 'write.lock');
    this.#isWorthCaching = isWorthCaching;
  }

  /** Undefined until the first write. */
  formatVersion(): number | undefined {
    if (!this.#isFile(FORMAT_FILE)) return undefined;
    return (
      Number.parseInt(readFileSync(join(this.path, FORMAT_FILE), 'utf8').replace(/^\D+/, ''), 10) || undefined
    );
  }

  /** Why this release must not write here, if there is a reason. */
  refusal(): TacitError | undefined {
    const version = this.formatVersion() ?? FORMAT_VERSION;
    if (version <= FORMAT_VERSION) return undefined;
    const cause = `${dirname(this.path)} is in format ${version}, from a newer Tacit, and this one writes format ${FORMAT_VERSION}`;
    return new TacitError('newer-format', `${cause}. It can be read; update Tacit to change it.`);
  }

  /** Creates the store if there is none, and throws if it cannot be written to. */
  async prepare(): Promise<void> {
    try {
      if (this.formatVersion() === FORMAT_VERSION) return;
      const refusal = this.refusal();
      if (refusal) throw refusal;
      await ensureDir(dirname(this.path));
      await writeAtomic(this.#writable(FORMAT_FILE), `${FORMAT_VERSION}\n`);
      // The directories above are new too, and a save in them is only as durable as they are.
      for (const up of ['..', '../..', '../../..'])
        await syncPath(join(this.path, up)).catch(() => undefined);
    } catch (error) {
      throw storageError(dirname(this.path), error);
    }
  }

  async read(name: string): Promise<Buffer | undefined> {
    const found = placesOf(name).find((place) => this.#isFile(place));
    return found === undefined ? undefined : readIfPresent(join(this.path, found));
  }

  async write(name: string, data: string | Uint8Array, options?: { sync: boolean }): Promise<void> {
    const path = this.#writable(checkedStateName(name));
    await this.prepare();
    await writeAtomic(path, data, options);
  }

  async writeCache(name: string, data: string | Uint8Array): Promise<void> {
    const place = `${CACHE_DIR}/${checkedStateName(name)}`;
    try {
      if (this.refusal() || (this.formatVersion() === undefined && !this.#isWorthCaching())) return;
      const path = this.#writable(place);
      // One level at a time, so that a store that was just deleted is not brought back.
      for (const dir of new Set([this.path, join(this.path, CACHE_DIR), dirname(path)])) {
        await mkdir(dir, OWNER_ONLY_DIR).catch(
          (error) => errorCode(error) === 'EEXIST' || Promise.reject(error),
        );
      }
      await replaceFile(path, data, { sync: false, tempDir: this.path });
    } catch {
      // A cache is disposable, so a disk that refuses it costs time and nothing else.
    }
  }

  async remove(name: string): Promise<void> {
    try {
      for (const place of placesOf(name).filter((candidate) => this.#isFile(candidate))) {
        const refusal = this.refusal();
        if (refusal) throw refusal;
        rmSync(join(this.path, place), { force: true });
      }
    } catch (error) {
      throw storageError(join(this.path, name), error);
    }
  }

  async list(folder: string): Promise<string[]> {
    const names = placesOf(folder).flatMap((place) =>
      this.#filesBelow(place).map((file) => file.slice(place.length)),
    );
    return [...new Set(names)]
      .filter((name) => !name.includes('/.'))
      .map((name) => folder + name)
      .sort();
  }

  async claim(role: string): Promise<(() => Promise<void>) | undefined> {
    await this.prepare();
    const lock = await tryLock(this.#writable(`${checkedStateName(role)}.lock`));
    return lock && (async () => lock.release());
  }

  /** What processes left when they were killed in mid-write. */
  leftovers(): string[] {
    const isLeft = (path: string): boolean =>
      claimStatus(path) === 'dead' || !isRunning(tempFileOwner(basename(path)) ?? process.pid);
    return this.#filesBelow('')
      .map((file) => join(this.path, file))
      .filter(isLeft);
  }

  caches(): string[] {
    return this.#filesBelow(CACHE_DIR).map((file) => join(this.path, file));
  }

  clear(): void {
    for (const name of readdirSync(this.path)) {
      const stays =
        [FORMAT_FILE, HISTORY_FILE, FORGOTTEN_FOLDER].includes(name) ||
        claimStatus(join(this.path, name)) === 'live';
      if (!stays) rmSync(join(this.path, name), { recursive: true, force: true });
    }
  }

  #filesBelow(place: string): string[] {
    if (this.#linkOn(place) || !statIfPresent(join(this.path, place))?.isDirectory()) return [];
    return readdirSync(join(this.path, place), { withFileTypes: true }).flatMap((entry) => {
      const below = place ? `${place}/${entry.name}` : entry.name;
      if (entry.isDirectory()) return this.#filesBelow(below);
      return entry.isFile() ? [below] : [];
    });
  }

  #isFile(place: string): boolean {
    return statIfPresent(join(this.path, place))?.isFile() === true && !this.#linkOn(dirname(place));
  }

  #writable(place: string): string {
    const link = this.#linkOn(place);
    if (link) throw storageError(link, { code: 'ELOOP' });
    return join(this.path, place);
  }

  #linkOn(place: string): string | undefined {
    for (let path = join(this.path, place); path.length >= this.path.length; path = dirname(path)) {
      if (statIfPresent(path)?.isSymbolicLink()) return path;
    }
    return undefined;
  }
}

function placesOf(name: string): string[] {
  return [checkedStateName(name), `${CACHE_DIR}/${name}`];
}
