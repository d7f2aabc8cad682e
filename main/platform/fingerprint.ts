import { createHash } from 'node:crypto';
import { existsSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { type Repository, realPath, repositoryOf } from './git.ts';

const MAX_FIRST_COMMITS = 20;

/** What tells a project from others once its path no longer does. */
export interface Fingerprint {
  /** The folder's inode and birth time, which survive a rename. Empty if the folder is not there. */
  inode: string;
  git?: {
    /** The same for the `.git` directory, which survives rewritten history too. */
    inode: string;
    /** The folder's path within the repository. */
    within: string;
    /** Empty before the first commit. Absent if git could not be asked. */
    firstCommits?: string[];
    /** A hash of the remote's address, for shallow clones, which lack their first commit. */
    origin?: string;
  };
}

export async function fingerprintOf(folder: string): Promise<Fingerprint> {
  const { repository, fingerprint } = fingerprintWithoutGit(folder);
  if (!repository || !fingerprint.git) return fingerprint;
  const [roots, url] = await Promise.all([
    askGit(repository, ['rev-list', '--max-parents=0', '--all']),
    askGit(repository, ['config', '--get', 'remote.origin.url']),
  ]);
  const firstCommits = roots?.split('\n').filter(Boolean).slice(-MAX_FIRST_COMMITS);
  const origin = url ? createHash('sha256').update(bareAddress(url)).digest('hex').slice(0, 16) : undefined;
  return {
    ...fingerprint,
    git: { ...fingerprint.git, ...(firstCommits && { firstCommits }), ...(origin && { origin }) },
  };
}

/** Whether the folder is the very one that was fingerprinted, told without starting git. */
export function isUntouched({ inode, git }: Fingerprint, folder: string): boolean {
  const now = fingerprintWithoutGit(folder).fingerprint;
  return inode !== '' && inode === now.inode && git?.inode === now.git?.inode;
}

/** Whether the folder is that project, moved or not. A clone counts. */
export async function isSameProject(fingerprint: Fingerprint, folder: string): Promise<boolean> {
  if (isUntouched(fingerprint, folder)) return true;
  return isSame(fingerprint, await fingerprintOf(folder), folder);
}

/** Whether something unrelated has taken the project's place. */
export async function isReplaced(fingerprint: Fingerprint, folder: string): Promise<boolean> {
  if (isUntouched(fingerprint, folder)) return false;
  const now = await fingerprintOf(folder);
  const repositories = [fingerprint.git, now.git].filter((git) => git !== undefined);
  // A plain folder has a new inode after every restore or new container, and that proves nothing.
  const canTell =
    now.inode !== '' && repositories.length > 0 && repositories.every((git) => git.firstCommits);
  return canTell && !(await isSame(fingerprint, now, folder));
}

export async function isSame(then: Fingerprint, now: Fingerprint, folder: string): Promise<boolean> {
  const sameFolder = then.inode !== '' && then.inode === now.inode;
  if (!then.git || !now.git) return sameFolder;
  const sameRepository = then.git.inode === now.git.inode;
  if (sameFolder && (sameRepository || !then.git.firstCommits?.length || !now.git.firstCommits?.length))
    return true;
  if (then.git.within !== now.git.within) return false;
  if (sameRepository || (then.git.origin && then.git.origin === now.git.origin)) return true;
  if (then.git.firstCommits?.some((commit) => now.git?.firstCommits?.includes(commit))) return true;
  // A first commit that was amended is still among the repository's objects for a while.
  const [repository, first] = [fingerprintWithoutGit(folder).repository, then.git.firstCommits?.at(-1) ?? ''];
  return (
    !!repository &&
    /^[0-9a-f]+$/.test(first) &&
    (await askGit(repository, ['cat-file', '-t', first])) === 'commit'
  );
}

export function isFingerprint(value: unknown): value is Fingerprint {
  const { inode, git } = (value ?? {}) as Fingerprint;
  const commits = git?.firstCommits ?? [];
  const texts = git === undefined ? [inode] : [inode, git?.inode, git?.within, git?.origin ?? ''];
  return Array.isArray(commits) && [...texts, ...commits].every((text) => typeof text === 'string');
}

/** Most commands never start git, and so do not load the code for it. */
async function askGit({ commonDir }: Repository, args: string[]): Promise<string | undefined> {
  return (await import('./run-git.ts')).askGit(['--git-dir', commonDir, ...args]);
}

function fingerprintWithoutGit(folder: string): { fingerprint: Fingerprint; repository?: Repository } {
  const real = realPath(resolve(folder));
  const repository = existsSync(real) ? repositoryOf(real) : undefined;
  const git = repository && {
    inode: inodeOf(repository.commonDir),
    within: relative(repository.worktree, real),
  };
  return { fingerprint: { inode: inodeOf(real), ...(git && { git }) }, repository };
}

function inodeOf(path: string): string {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  return stats ? `${stats.ino}-${stats.birthtimeNs}` : '';
}

/** The same for a repository's SSH and HTTPS addresses, and without any password. */
function bareAddress(url: string): string {
  return url
    .replace(/^(\w+:\/\/)?([^/]*@)?/, '')
    .replace(':', '/')
    .replace(/(\.git)?\/?$/, '')
    .toLowerCase();
}
