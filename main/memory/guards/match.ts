// Which rules stop a call. A hook runs this before every tool call, so the shell's grammar and the glob
// library are loaded only when a rule's words are there at all.
import { relative, resolve, sep } from 'node:path';
import type { GuardedCall, GuardRule } from '../../../shared/guard.ts';
import { realPath, repositoryOf } from '../../platform/git.ts';
import { mayRun, runs, wordsOf } from './commands.ts';

type Ruled = { guard: GuardRule };

/** Those of `guarded` whose rule stops the call, in a project at `folder`. */
export async function stopping<T extends Ruled>(
  guarded: readonly T[],
  call: GuardedCall,
  folder: string,
): Promise<T[]> {
  return 'command' in call ? stoppingCommand(guarded, call.command) : stoppingEdit(guarded, call, folder);
}

export async function stops(guard: GuardRule, call: GuardedCall, folder: string): Promise<boolean> {
  return (await stopping([{ guard }], call, folder)).length > 0;
}

/** Says no only if none of them stops the call, and never parses a command line. */
export async function mayStop(
  guarded: readonly Ruled[],
  call: GuardedCall,
  folder: string,
): Promise<boolean> {
  const near = 'command' in call ? namedIn(call.command, guarded) : await stoppingEdit(guarded, call, folder);
  return near.length > 0;
}

function namedIn<T extends Ruled>(line: string, guarded: readonly T[]): T[] {
  const isNamed = mayRun(line);
  return guarded.filter(({ guard }) => guard.command && isNamed(guard.command));
}

async function stoppingCommand<T extends Ruled>(guarded: readonly T[], line: string): Promise<T[]> {
  const named = namedIn(line, guarded);
  if (named.length === 0) return [];
  const invocations = await (await import('./invocations.ts')).invocationsOf(line);
  return named.filter(({ guard }) => {
    const wanted = wordsOf(guard.command ?? '');
    return invocations.some((words) => runs(words, wanted));
  });
}

async function stoppingEdit<T extends Ruled>(
  guarded: readonly T[],
  { path, added }: Extract<GuardedCall, { path: string }>,
  folder: string,
): Promise<T[]> {
  const lines = added.join('\n');
  const paths = namesOf(path, folder);
  const near = guarded.filter(
    ({ guard: { text, files } }) =>
      (text ? lines.includes(text) : files) && (!files || mayMatch(files, paths)),
  );
  if (!near.some(({ guard }) => guard.files)) return near;
  const { default: picomatch } = await import('picomatch');
  const options = { dot: true, nocase: process.platform !== 'linux' };
  return near.filter(({ guard: { files } }) => {
    const isMatch = files && picomatch(globsOf(files), options);
    return !isMatch || paths.some((name) => isMatch(name));
  });
}

/** A glob may start from the project's folder, from the top of its repository or from the root of the disk. */
function namesOf(path: string, folder: string): string[] {
  const real = realPath(resolve(folder, path));
  const tops = [realPath(folder), repositoryOf(realPath(folder))?.worktree ?? []].flat();
  const inside = [relative(folder, resolve(folder, path)), ...tops.map((top) => relative(top, real))].filter(
    (name) => !name.startsWith(`..${sep}`),
  );
  return (inside.length > 0 ? inside : [real]).map((name) => name.replaceAll(sep, '/'));
}

/** As in .gitignore: a name with no slash inside it counts at any depth, and a folder stands for all that it holds. */
function globsOf(files: string): string[] {
  const glob = files.replace(/\/+$/, '');
  const placed = glob.includes('/') ? [glob, glob.replace(/^\.?\//, '')] : [`**/${glob}`];
  return placed.filter(Boolean).flatMap((each) => [each, `${each}/**`]);
}

/** The first name in a glob must be in the path, unless it is one of several choices. */
function mayMatch(files: string, paths: string[]): boolean {
  const name = /^[*./]*([\w-]+)/.exec(files)?.[1]?.toLowerCase() ?? '';
  return paths.some((path) => path.toLowerCase().includes(name));
}
