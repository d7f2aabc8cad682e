import { cpSync, readdirSync, readFileSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ensureDir, errorCode, renamePatiently, writeAtomic } from '../../platform/files.ts';
import { decodeText, encodeText } from '../../platform/text.ts';
import { statIfPresent } from '../store/files/disk.ts';

const LOG_OR_LIST = /(\.jsonl|[/\\](rules|rejected|journal|work-log)\.md)$/;
const JSON_ARRAY = /^\[.+\]$/s;

/**
 * Moves a file, a link or a folder. Of two files with one name, logs and lists are joined, and any other is
 * kept beside its namesake. A link at `from` is moved as a link; one to a folder at `to` is followed.
 */
export async function moveTree(from: string, to: string): Promise<void> {
  const [moving, present] = [statIfPresent(from), statIfPresent(to)];
  if (!moving) return;
  if (!present) {
    await ensureDir(dirname(to));
    await moveAcrossDisks(from, to);
  } else if (moving.isDirectory() && statSync(to, { throwIfNoEntry: false })?.isDirectory()) {
    for (const name of readdirSync(from)) await moveTree(join(from, name), join(to, name));
    rmdirSync(from);
  } else if (moving.isFile() && present.isFile() && (await joinInto(from, to))) rmSync(from);
  else await moveTree(from, to.replace(/(\.\w+)?$/, '-moved$1'));
}

/** Links below `from` are copied as links, and file times are kept, since they date hand-written facts. */
export function copyTree(from: string, to: string): void {
  rmSync(to, { recursive: true, force: true });
  cpSync(from, to, { recursive: true, preserveTimestamps: true, verbatimSymlinks: true });
}

async function moveAcrossDisks(from: string, to: string): Promise<void> {
  try {
    await renamePatiently(from, to);
  } catch (error) {
    if (errorCode(error) !== 'EXDEV') throw error;
    const copy = join(dirname(to), `.${basename(to)}.moving`);
    copyTree(from, copy);
    await renamePatiently(copy, to);
    rmSync(from, { recursive: true });
  }
}

/** Resolves to whether `to` now holds all that `from` does. Joining the same two again adds nothing. */
async function joinInto(from: string, to: string): Promise<boolean> {
  const [theirs, ours] = [readFileSync(from), readFileSync(to)];
  if (theirs.equals(ours)) return true;
  const [older, newer] = [decodeText(theirs), decodeText(ours)];
  if (!older || !newer) return false;
  const isLedger = to.endsWith('ledger.json') && JSON_ARRAY.test(older.text) && JSON_ARRAY.test(newer.text);
  if (!isLedger && !LOG_OR_LIST.test(to)) return false;
  const start = isLedger ? `${older.text.slice(0, -1)},` : `${older.text.trimEnd()}\n`;
  if (newer.text.startsWith(start)) return true;
  await writeAtomic(to, encodeText(start + newer.text.slice(isLedger ? 1 : 0), newer.encoding));
  return true;
}
