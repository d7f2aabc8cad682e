// Where a path really leads, and what that means for approval.
import { readFile, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { TacitError } from '../../shared/errors.ts';

const MAX_LINKS = 40;
const MAX_GIT_FILE_BYTES = 8_192;
/** macOS and Windows ignore case, and Windows also drops trailing dots and has short names. */
const GIT_DIR = /^(\.git[. ]*|git~1)(:.*)?$/i;

export interface Place {
  /** With every link followed. Tools act on this path only, so what was checked is what is touched. */
  real: string;
  /** Relative to the project with `/`, or absolute outside it. */
  shown: string;
  /** Why the user is always asked. Absent for the project's ordinary files. */
  warning?: string;
}

export async function locate(folder: string, path: string): Promise<Place> {
  const root = await followLinks(resolve(folder));
  const given = resolve(folder, path);
  const real = await followLinks(given);
  if (!contains(root, real)) return { real, shown: real, warning: 'Outside the project' };

  const segments = relative(root, real).split(sep);
  const shown = segments.join('/') || '.';
  const inGit = segments.some((name) => GIT_DIR.test(name)) || contains(await gitDirOf(root), real);
  return inGit ? { real, shown, warning: 'Inside .git' } : { real, shown };
}

/** `.git` can be a link to a directory with another name, or a file that names one. */
async function gitDirOf(root: string): Promise<string> {
  const dotGit = await followLinks(join(root, '.git'));
  const stats = await stat(dotGit).catch(() => undefined);
  if (!stats?.isFile() || stats.size > MAX_GIT_FILE_BYTES) return dotGit;
  const named = /^gitdir: (.+)/.exec(await readFile(dotGit, 'utf8').catch(() => ''))?.[1];
  const dir = named === undefined ? dotGit : await followLinks(resolve(root, named));
  // A work tree can itself lie inside the directory, and its files are ordinary.
  return contains(dir, root) ? dotGit : dir;
}

export function contains(dir: string, path: string): boolean {
  const fold = (text: string): string => (process.platform === 'darwin' ? text.toLowerCase() : text);
  const inner = relative(fold(dir), fold(path));
  return inner !== '..' && !inner.startsWith(`..${sep}`) && !isAbsolute(inner);
}

/** Like `realpath`, but also for a path that does not exist yet, or a link to one. */
export async function followLinks(path: string, followed = 0): Promise<string> {
  if (followed > MAX_LINKS) throw new TacitError('invalid-argument', `${path} is a loop of symbolic links.`);
  const real = await realpath(path).catch(() => undefined);
  if (real || dirname(path) === path) return real ?? path;

  const parent = await followLinks(dirname(path), followed);
  const here = join(parent, basename(path));
  const target = await readlink(here).catch(() => undefined);
  return target === undefined ? here : followLinks(resolve(parent, target), followed + 1);
}
