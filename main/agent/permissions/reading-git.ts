// A repository's settings can name programs that git runs even when it only reads. Here they are switched off.
import { relative, sep } from 'node:path';
import { quoteForBash } from '../../platform/bash-line.ts';
import { findRepository, realPath } from '../../platform/git.ts';
import { askGit } from '../../platform/run-git.ts';

const TIMEOUT_MS = 10_000;
/** The index is not locked under the user's own git, and a partial clone fetches nothing. */
const VARIABLES = 'GIT_OPTIONAL_LOCKS=0 GIT_NO_LAZY_FETCH=1 GIT_ALLOW_PROTOCOL=';
const SETTINGS = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'log.showSignature=false',
  // A format with %G? checks signatures all the same.
  'gpg.program=/dev/null',
  'gpg.x509.program=/dev/null',
  'gpg.ssh.program=/dev/null',
  'log.diffMerges=separate',
  // A submodule has settings of its own, so git is kept from starting inside one.
  'diff.submodule=short',
  'status.submoduleSummary=false',
  'submodule.recurse=false',
];
const DIFF_FLAGS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty'];
const FLAGS: Record<string, string[]> = {
  status: ['--ignore-submodules=dirty'],
  diff: DIFF_FLAGS,
  log: DIFF_FLAGS,
  show: DIFF_FLAGS,
  blame: ['--no-textconv'],
};

/** The text to run for `git <name> <args>` in any of the folders, or undefined if that cannot be made safe. */
export async function readingGit(
  name: string,
  args: readonly string[],
  { folder: project, folders, env }: { folder: string; folders: readonly string[]; env: NodeJS.ProcessEnv },
): Promise<string | undefined> {
  const settings = [...SETTINGS];
  for (const folder of folders) {
    const filters = await filtersIn(folder, env);
    if (!filters) return undefined;
    for (const filter of filters)
      settings.push(...['clean=', 'smudge=', 'process=', 'required=false'].map((off) => `${filter}.${off}`));
  }
  // In a subfolder of a repository, a diff would show files from outside the project.
  const fromTop = relative(findRepository(project)?.worktree ?? project, project).replaceAll(sep, '/');
  const confined = fromTop && FLAGS[name] === DIFF_FLAGS ? [`--relative=${fromTop}/`] : [];
  const words = [
    ...settings.flatMap((setting) => ['-c', setting]),
    name,
    ...(FLAGS[name] ?? []),
    ...confined,
    ...args,
  ];
  return `${VARIABLES} git --no-pager ${words.map(quoteForBash).join(' ')}`;
}

/** Filters have no common switch, so each is named. Undefined for a repository that switches cannot make safe. */
async function filtersIn(folder: string, env: NodeJS.ProcessEnv): Promise<Set<string> | undefined> {
  const git = (...args: string[]): Promise<string | undefined> =>
    askGit(args, { cwd: folder, env, timeoutMs: TIMEOUT_MS });
  const [names, top] = await Promise.all([
    git('config', '--list', '--name-only', '--null'),
    git('rev-parse', '--show-toplevel'),
  ]);
  // `core.worktree` or GIT_DIR can point git at files that are somewhere else altogether.
  const isElsewhere = top !== undefined && realPath(top) !== findRepository(folder)?.worktree;
  if (names === undefined || isElsewhere) return undefined;

  const keys = names.split('\0');
  const filters = keys.filter((key) => key.startsWith('filter.')).map((key) => key.replace(/\.[^.]*$/, ''));
  // `-c` cannot spell every name, and hooks that are set in the settings ignore `core.hooksPath`.
  const canSwitchOff =
    filters.every((filter) => /^[\w.-]+$/.test(filter)) && !keys.some((key) => key.startsWith('hook.'));
  return canSwitchOff ? new Set(filters) : undefined;
}
