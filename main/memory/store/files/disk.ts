import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  openSync,
  type Stats,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { errorCode, isMissing, OWNER_ONLY_FILE } from '../../../platform/files.ts';

export const INDEX_FILE = 'MEMORY.md';
export const WORK_LOG_FILE = 'work-log.md';
export const STATE_DIR = '.tacit';
export const CACHE_DIR = 'cache';
export const GUARD_CACHE = 'guards-1';
export const LINK_REASON =
  'It is a symbolic link, and links are not followed. Put the real thing in its place.';

/** The longest step of a file system's clock, unless it counts whole seconds. */
export const TICK_MS = 25;

/** Size, modification time, change time and inode. */
export type Stamp = [number, number, number, number];

export function stampOf({ size, mtimeMs, ctimeMs, ino }: Stats): Stamp {
  return [size, mtimeMs, ctimeMs, ino];
}

/** File times advance in ticks, so a file changed within this tick could change again and look the same. */
export function isSettled({ ctimeMs }: Stats): boolean {
  return Math.abs(Date.now() - ctimeMs) > (ctimeMs % 1_000 === 0 ? 2_100 : TICK_MS);
}

export function isUnchanged(stamp: Stamp | undefined, stats: Stats): boolean {
  return (
    stamp?.[0] === stats.size &&
    stamp[1] === stats.mtimeMs &&
    stamp[2] === stats.ctimeMs &&
    stamp[3] === stats.ino
  );
}

/** Never follows a link. */
export function statIfPresent(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Why a file is not to be opened, if there is a reason. */
export function whyNotToOpen(stats: Stats, limit: { bytes: number; name: string }): string | undefined {
  if (stats.isSymbolicLink()) return LINK_REASON;
  if (!stats.isFile()) return 'It is not an ordinary file.';
  return stats.size > limit.bytes
    ? `It is larger than the limit of ${limit.name}. Shorten it, or split it up.`
    : undefined;
}

export function unreadable(error: unknown): string {
  const denied = errorCode(error) === 'EACCES' || errorCode(error) === 'EPERM';
  return `It cannot be read: ${denied ? 'permission was denied' : (errorCode(error) ?? String(error))}.`;
}

/** All of the data or none of it. Returns a function that takes it off again. */
export function appendWhole(path: string, data: string | Uint8Array): () => void {
  const { O_WRONLY, O_APPEND, O_CREAT, O_NOFOLLOW } = constants;
  const fd = openSync(path, O_WRONLY | O_APPEND | O_CREAT | O_NOFOLLOW, OWNER_ONLY_FILE);
  const { size } = fstatSync(fd);
  const retract = (): void => {
    if ((statIfPresent(path)?.size ?? 0) > size) truncateSync(path, size);
  };
  try {
    writeFileSync(fd, data);
    return retract;
  } catch (error) {
    retract();
    throw error;
  } finally {
    closeSync(fd);
  }
}
