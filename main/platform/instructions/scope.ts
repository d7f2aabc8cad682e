// Which folders a project's instructions can come from.
import { existsSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { realPath, repositoryOf } from '../git.ts';

/** Both are real paths. */
export interface Scope {
  /** The opened folder. */
  folder: string;
  /** The top of its repository, or the folder itself. Nothing outside it is read. */
  root: string;
}

export function scopeOf(opened: string): Scope {
  const folder = realPath(resolve(opened));
  return { folder, root: repositoryOf(folder)?.worktree ?? folder };
}

/** The root and each folder below it on the way to `folder`. Empty if `folder` is not below the root. */
export function foldersDownTo(root: string, folder: string): string[] {
  if (folder === root) return [root];
  const above = dirname(folder) === folder ? [] : foldersDownTo(root, dirname(folder));
  return above.length === 0 ? [] : [...above, folder];
}

/** Git's own files do not count, since its settings can hold credentials. */
export function isProjectFile(real: string, { root }: Scope): boolean {
  const inner = relative(root, real);
  return !isAbsolute(inner) && !inner.split(sep).some((name) => /^(?:\.\.|\.git)$/i.test(name));
}

/** Where an instruction is added: the folder's AGENTS.md, unless it has only a CLAUDE.md. */
export function instructionFileIn(folder: string): string {
  const [agents, claude] = [join(folder, 'AGENTS.md'), join(folder, 'CLAUDE.md')];
  return !existsSync(agents) && existsSync(claude) ? claude : agents;
}
