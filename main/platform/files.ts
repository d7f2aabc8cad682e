import { randomUUID } from 'node:crypto';
import {
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fsync,
  mkdirSync,
  openSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  writeFile,
  writeFileSync,
} from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { messageOf, TacitError } from '../../shared/errors.ts';

export const OWNER_ONLY_FILE = 0o600;
export const OWNER_ONLY_DIR = 0o700;

/** Below this size a synchronous write is quicker than a trip through the thread pool. */
const SMALL_FILE = 256 * 1024;
const RENAME_RETRIES_MS = [10, 20, 50, 100, 200, 400];

const flush = promisify(fsync);

const CAUSES: Record<string, string> = {
  ENOSPC: 'the disk is full. Free some space and try again',
  EDQUOT: 'the disk quota is used up. Free some space and try again',
  EFBIG: 'the file would be larger than this system allows. Raise the limit and try again',
  EACCES: 'permission was denied. Check its owner and permissions',
  EPERM: 'permission was denied. Check its owner and permissions',
  EROFS: 'the file system is read-only. Choose a place that can be written to',
  ENOENT: 'the directory is gone or cannot be created. Check the path and try again',
  ENOTDIR: 'a file is in the place of one of its directories. Move that file away',
  EEXIST: 'a file is in the place of one of its directories. Move that file away',
  EISDIR: 'a directory is in its place. Move that directory away',
  ELOOP: 'it is a symbolic link. Replace the link with the real thing',
  ENAMETOOLONG: 'the path is too long. Choose a shorter one',
  EMFILE: 'too many files are open. Close some programs and try again',
  EBUSY: 'another program holds it. Close that program and try again',
};

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function isMissing(error: unknown): boolean {
  return errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR';
}

/** Why the disk refused, and the way out. */
export function causeOf(error: unknown): string {
  return CAUSES[errorCode(error) ?? ''] ?? messageOf(error);
}

export function storageError(path: string, cause: unknown): TacitError {
  if (cause instanceof TacitError) return cause;
  return new TacitError('storage', `Could not save to ${path}: ${causeOf(cause)}.`, { cause });
}

/** Throws if `path` is missing only because a link leads nowhere, as when a synced drive is not mounted. */
export function requireLinkTarget(path: string): void {
  if (existsSync(path) || dirname(path) === path) return;
  requireLinkTarget(dirname(path));
  let target: string;
  try {
    target = readlinkSync(path);
  } catch {
    // It is no link, so it has simply not been made yet.
    return;
  }
  const wayOut = 'Connect that drive or restore the folder, or delete the link to start afresh.';
  throw new TacitError('storage', `${path} is a link to ${target}, which is not there. ${wayOut}`);
}

export async function ensureDir(path: string): Promise<void> {
  try {
    requireLinkTarget(path);
    makeDirs(path);
  } catch (error) {
    throw storageError(path, error);
  }
}

/** Node's recursive mkdir never returns where a parent exists but takes no children, as in /proc. */
function makeDirs(path: string): void {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  if (dirname(path) !== path) makeDirs(dirname(path));
  try {
    mkdirSync(path, OWNER_ONLY_DIR);
  } catch (error) {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) throw error;
  }
}

export async function readIfPresent(path: string): Promise<Buffer | undefined> {
  try {
    // Without the flag, a named pipe in the file's place would hold the process for ever.
    return await readFile(path, { flag: constants.O_RDONLY | constants.O_NONBLOCK });
  } catch (cause) {
    if (isMissing(cause)) return undefined;
    throw new TacitError('storage', `Could not read ${path}: ${causeOf(cause)}.`, { cause });
  }
}

/** Readers see the old bytes or the new, never a part. A new file is owner-only; an old one keeps its mode. */
export async function writeAtomic(
  path: string,
  data: string | Uint8Array,
  { sync = true }: { sync?: boolean } = {},
): Promise<void> {
  await ensureDir(dirname(path));
  try {
    await replaceFile(path, data, { sync, tempDir: dirname(path) });
    if (sync) await syncPath(dirname(path));
  } catch (error) {
    throw storageError(path, error);
  }
}

/**
 * The core of `writeAtomic`: it makes no directory, leaves the directory unsynced and throws raw errors.
 * `onlyIf` is asked at the last moment. Resolves to whether the file was replaced.
 */
export async function replaceFile(
  path: string,
  data: string | Uint8Array,
  { sync, tempDir, onlyIf }: { sync: boolean; tempDir: string; onlyIf?(): boolean },
): Promise<boolean> {
  const temp = tempFileIn(tempDir);
  const old = statSync(path, { throwIfNoEntry: false });
  const fd = openSync(temp, 'wx', OWNER_ONLY_FILE);
  try {
    try {
      if (old) fchmodSync(fd, old.mode & 0o777);
      if (data.length < SMALL_FILE) writeFileSync(fd, data);
      else await promisify(writeFile)(fd, data);
      if (sync) await flush(fd);
    } finally {
      closeSync(fd);
    }
    const isWanted = onlyIf?.() ?? true;
    await (isWanted ? renamePatiently(temp, path) : rmSync(temp));
    return isWanted;
  } catch (error) {
    rmSync(temp, { force: true });
    throw error;
  }
}

export function tempFileIn(dir: string): string {
  return join(dir, `.tacit-${process.pid}-${randomUUID().slice(-12)}.tmp`);
}

/** The process that a temporary file belongs to, if the name is one. */
export function tempFileOwner(name: string): number | undefined {
  const pid = /^\.tacit-(\d+)-[0-9a-f]+\.tmp$/.exec(name)?.[1];
  return pid === undefined ? undefined : Number(pid);
}

/** On Windows a rename fails while a virus scanner holds the file. */
export async function renamePatiently(from: string, to: string): Promise<void> {
  for (const wait of waitsBetweenTries(() => renameSync(from, to), process.platform)) await sleep(wait);
}

/** The same for a caller that cannot yield. It holds up the thread, for under a second. */
export function renamePatientlySync(from: string, to: string): void {
  for (const wait of waitsBetweenTries(() => renameSync(from, to), process.platform)) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, wait);
  }
}

/** Tries until the rename works, yielding how long to wait before each further try. */
export function* waitsBetweenTries(rename: () => void, platform: NodeJS.Platform): Generator<number, void> {
  for (const wait of platform === 'win32' ? RENAME_RETRIES_MS : []) {
    try {
      return rename();
    } catch (error) {
      if (!['EPERM', 'EACCES', 'EBUSY'].includes(errorCode(error) ?? '')) throw error;
      yield wait;
    }
  }
  rename();
}

/** Flushes a file or a directory to the disk. */
export async function syncPath(path: string): Promise<void> {
  // Windows flushes only what is open for writing, and has no way to flush a directory.
  const windows = process.platform === 'win32';
  if (windows && statSync(path).isDirectory()) return;
  const fd = openSync(path, windows ? 'r+' : 'r');
  try {
    await flush(fd);
  } catch (error) {
    // Some network file systems cannot flush a directory either.
    if (errorCode(error) !== 'EINVAL' && errorCode(error) !== 'ENOTSUP') throw error;
  } finally {
    closeSync(fd);
  }
}
