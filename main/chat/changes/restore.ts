// Puts files back as a snapshot has them. It overwrites nothing that the newest snapshot does not hold.
import { chmod, lstat, mkdir, rmdir, symlink, unlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import type { RestoreReport } from '../../../shared/file-changes.ts';
import { saveFile } from '../../agent/text-file.ts';
import { realPath } from '../../platform/git.ts';
import type { Difference, Snapshots } from './snapshots.ts';

const LINK_MODE = '120000';
const EXECUTABLE_MODE = '100755';

/** `now` is a snapshot of this moment, which lacks `skipped`. A file that is already as `to` has it counts as restored. */
export async function restoreFiles(
  snapshots: Snapshots,
  { now, skipped, to }: { now: string; skipped: string[]; to: string },
  paths: string[],
): Promise<RestoreReport> {
  const wanted = new Set(paths);
  const left: RestoreReport['left'] = skipped
    .filter((path) => wanted.delete(path))
    .map((path) => ({ path, reason: 'It is now very large or unreadable, so no copy of it could be kept.' }));
  const differences = (await snapshots.differences(now, to)).filter(({ path }) => wanted.has(path));
  const writes = differences.filter(({ status }) => status !== 'deleted');
  const contents = await snapshots.read(writes.map(({ blob }) => blob));

  async function attempt(path: string, change: (file: string) => Promise<void>): Promise<void> {
    const file = join(snapshots.folder, path);
    try {
      if (realPath(dirname(file)) !== dirname(file)) refuse('Its folder has become a link.');
      await change(file);
    } catch (error) {
      left.push({ path, reason: messageOf(error) });
      wanted.delete(path);
    }
  }

  // Deletions first, since a file may come back where the turn made a folder.
  for (const { path } of differences.filter(({ status }) => status === 'deleted')) {
    await attempt(path, (file) => remove(file, snapshots.folder));
  }
  for (const [index, difference] of writes.entries()) {
    await attempt(difference.path, (file) => write(file, difference, contents[index] ?? Buffer.alloc(0)));
  }
  return { restored: [...wanted], left };
}

function refuse(reason: string): never {
  throw new TacitError('conflict', reason);
}

/** Takes the folders that it leaves empty with it. */
async function remove(file: string, top: string): Promise<void> {
  await unlink(file);
  try {
    for (let dir = dirname(file); dir !== top; dir = dirname(dir)) await rmdir(dir);
  } catch {
    // That folder holds something else.
  }
}

async function write(file: string, { status, mode }: Difference, content: Buffer): Promise<void> {
  const present = await lstat(file).catch(() => undefined);
  if (present && status === 'added') refuse('A folder or an ignored file is in its place.');
  if (present && (mode === LINK_MODE || present.isSymbolicLink())) await unlink(file);
  await mkdir(dirname(file), { recursive: true });
  if (mode === LINK_MODE) return symlink(content, file);

  await saveFile(file, content);
  const saved = (await lstat(file)).mode;
  const executable = mode === EXECUTABLE_MODE;
  if (executable === Boolean(saved & 0o100)) return;
  // Whoever may read it may run it.
  await chmod(file, executable ? saved | ((saved & 0o444) >> 2) : saved & ~0o111);
}
