import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

export interface Repository {
  /** The top of the working tree that the folder is in, which may be a linked worktree. */
  worktree: string;
  mainCheckout: string;
  /** The directory that all the worktrees share. */
  commonDir: string;
}

/** Reads git's own files, because starting git takes as long as the rest of a short command. */
export function findRepository(realFolder: string): Repository | undefined {
  for (let worktree = realFolder; ; worktree = dirname(worktree)) {
    const gitDir = gitDirOf(worktree);
    if (gitDir) {
      const shared = readSmall(join(gitDir, 'commondir'));
      if (!shared) return { worktree, mainCheckout: worktree, commonDir: gitDir };
      const commonDir = realPath(resolve(gitDir, shared));
      return { worktree, mainCheckout: checkoutOf(commonDir), commonDir };
    }
    if (dirname(worktree) === worktree) return undefined;
  }
}

/** The branch that is checked out, or the start of the commit's id when none is. Undefined outside a repository. */
export function currentBranch(folder: string): string | undefined {
  const worktree = findRepository(realPath(folder))?.worktree;
  const gitDir = worktree && gitDirOf(worktree);
  const head = gitDir && readSmall(join(gitDir, 'HEAD'));
  if (!head) return undefined;
  // A repository in the reftable format names the branch `.invalid` here.
  return /^ref: refs\/heads\/([^.\s]\S*)$/.exec(head)?.[1] ?? /^[0-9a-f]{7}/.exec(head)?.[0];
}

/** Symbolic links are resolved as far as the path exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

function gitDirOf(folder: string): string | undefined {
  const dotGit = join(folder, '.git');
  if (!existsSync(dotGit)) return undefined;
  const pointer = /^gitdir: (.+)$/m.exec(readSmall(dotGit) ?? '')?.[1];
  const gitDir = pointer ? realPath(resolve(folder, pointer)) : dotGit;
  return existsSync(join(gitDir, 'HEAD')) ? gitDir : undefined;
}

function checkoutOf(commonDir: string): string {
  if (gitDirOf(dirname(commonDir)) === commonDir) return dirname(commonDir);
  // A submodule names its checkout. A bare repository has none, and stands for its worktrees itself.
  const named = /^[ \t]*worktree = (.+)$/m.exec(readSmall(join(commonDir, 'config')) ?? '')?.[1];
  return named ? realPath(resolve(commonDir, named)) : commonDir;
}

function readSmall(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size < 1024 * 1024 ? readFileSync(path, 'utf8').trim() : undefined;
  } catch {
    return undefined;
  }
}

/** A repository of dotfiles at the home directory would make every folder below it one project. */
export function repositoryOf(realFolder: string): Repository | undefined {
  const repository = findRepository(realFolder);
  return repository?.mainCheckout === realPath(homedir()) ? undefined : repository;
}
