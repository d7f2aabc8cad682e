// Where a path really leads, and what that means for approval.
import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { TacitError } from '../../shared/errors.ts';

const MAX_LINKS = 40;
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
  // `.git` can itself be a link to a directory with another name.
  const inGit =
    segments.some((name) => GIT_DIR.test(name)) || contains(await followLinks(join(root, '.git')), real);
  return inGit ? { real, shown, warning: 'Inside .git' } : { real, shown };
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
