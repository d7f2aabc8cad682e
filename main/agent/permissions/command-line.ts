// What each part of a command line would do.
import { existsSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, resolve } from 'node:path';
import { parseBashLine, quoteForBash } from '../../platform/bash-line.ts';
import { currentShell } from '../../platform/process-shell.ts';
import { thisMachine, windowsVariable } from '../../platform/programs.ts';
import { contains, followLinks, locate } from '../paths.ts';
import { readingGit } from './reading-git.ts';
import { operandsOf, readerOf, withoutGitDirectory } from './reading-programs.ts';

export interface CommandPart {
  words: string[];
  /** It only reads, and only inside the project. */
  harmless: boolean;
  /** An argument leads out of the project, into `.git` or into the memory store. */
  leavesProject: boolean;
}

export interface InspectedLine {
  /** Absent when the line is more than a chain of literal commands, or the shell is not bash. */
  parts?: CommandPart[];
  /** The line, with its harmless parts kept from running any other program. */
  toRun: string;
}

interface Surroundings {
  folder: string;
  protectedDirs: readonly string[];
  /** The environment that the line will run in. */
  env: NodeJS.ProcessEnv;
}

/** With the project's real path, and every folder that the shell may be in: a `cd` can fail or be skipped. */
type Position = Surroundings & { folders: string[] };

const MAX_LINE_LENGTH = 10_000;
const MAX_FOLDERS = 8;
/** With `-v` or `%n`, printf sets a variable for the commands after it. */
const ONLY_PRINTS = /^(?!-)([^%]|%s)*$/;
/** Paths that Git Bash, Windows and Node do not read alike: `a\b`, `/c/a`, `C:a`, `link/..`, and `a.` for `a`. */
const UNCLEAR_ON_WINDOWS = /\\|(^|=|^-\w)\/|(^|[=/]|^-\w)[a-z]:|[^/][. ](\/|$)/i;

/** Never rejects: a line that could not be inspected is one that is not understood, and so asks. */
export async function inspectLine(
  line: string,
  surroundings: Surroundings,
  shell = currentShell(),
): Promise<InspectedLine> {
  const unknown = { toRun: line };
  const isGitBash = shell.kind === 'git-bash';
  if (!(isGitBash || shell.path.endsWith('/bash')) || line.length > MAX_LINE_LENGTH) return unknown;
  const inspected = await inspect(line, surroundings).catch(() => undefined);
  const words = isGitBash ? inspected?.parts?.flatMap((part) => part.words) : [];
  return inspected && !words?.some((word) => UNCLEAR_ON_WINDOWS.test(word)) ? inspected : unknown;
}

async function inspect(line: string, surroundings: Surroundings): Promise<InspectedLine | undefined> {
  const { commands, plain } = await parseBashLine(line);
  if (!plain) return undefined;
  const folder = await followLinks(resolve(surroundings.folder));
  const protectedDirs = await Promise.all(surroundings.protectedDirs.map((dir) => followLinks(resolve(dir))));
  const position: Position = { folder, protectedDirs, env: surroundings.env, folders: [folder] };

  const parts: CommandPart[] = [];
  let toRun = '';
  let copied = 0;
  for (const { words, start, end } of commands) {
    const safe = await harmlessForm(words, position);
    // A path may also be the value of a flag, as in `--out=../x` and `-o/x`.
    const paths = words
      .slice(1)
      .map((word) => word.replace(/^(-[^=]*=|-\w)/, ''))
      .filter((path) => path !== '/dev/null');
    parts.push({ words, harmless: safe !== undefined, leavesProject: !(await areInside(paths, position)) });
    toRun += line.slice(copied, start) + (safe ?? line.slice(start, end));
    copied = end;
    if (words[0] === 'cd' && safe) position.folders.push(...(await foldersAfter(words[1] ?? '', position)));
  }
  return { parts, toRun: toRun + line.slice(copied) };
}

/** The text to run, if the command only reads inside the project. */
async function harmlessForm(words: string[], position: Position): Promise<string | undefined> {
  const [program = '', first = '', second = ''] = words;
  const asTyped = words.map(quoteForBash).join(' ');
  if (await isShadowed(program, position)) return undefined;
  if (program === 'echo' || (program === 'printf' && ONLY_PRINTS.test(first))) return asTyped;
  if (program === 'cd') return (await entersSubfolder(words, position)) ? asTyped : undefined;
  if (program === 'git' && first === '-C' && (await entersSubfolder(['cd', second], position))) {
    const folders = await Promise.all(position.folders.map((folder) => walk(folder, second)));
    const safe = await harmlessForm(['git', ...words.slice(3)], { ...position, folders });
    return safe && `(cd ${quoteForBash(second)} && ${safe})`;
  }

  const found = readerOf(words);
  const operands = found && operandsOf(found.reader, found.args);
  if (!found || !operands) return undefined;
  // A pattern such as `/api/` only looks like a path. If it were one after all, there would be nothing to read.
  const isPattern = (word: string, at: number): boolean =>
    at === 0 &&
    found.reader.searches === true &&
    !position.folders.some((folder) => existsSync(isAbsolute(word) ? word : `${folder}/${word}`));
  // Without a path, most of these programs read the folder that they are in.
  const paths = ['.', ...operands.filter((word, at) => !isPattern(word, at))];
  if (!(await areInside(paths, position))) return undefined;

  const skippingGit = withoutGitDirectory(words).map(quoteForBash).join(' ');
  // Its settings file could add `--pre`.
  if (program === 'rg') return `RIPGREP_CONFIG_PATH= ${skippingGit}`;
  if (program !== 'git') return skippingGit;
  // `HEAD:a` and `:/a` count from the top of the repository, which may lie above the project.
  const fromTop = operands.some((word) => word.includes(':'));
  if (fromTop && !existsSync(join(position.folder, '.git'))) return undefined;
  return readingGit(found.name, found.args, position);
}

/** `cd` takes `..` by the name of the folder where programs take it by its place, and `CDPATH` can lead anywhere. */
async function entersSubfolder([, path, ...rest]: string[], position: Position): Promise<boolean> {
  if (!path || rest.length > 0 || path.startsWith('-') || path.split('/').includes('..')) return false;
  return !position.env.CDPATH && position.folders.length < MAX_FOLDERS && areInside([path], position);
}

async function foldersAfter(path: string, { folders }: Position): Promise<string[]> {
  const reached = await Promise.all(folders.map((folder) => walk(folder, path)));
  return [...new Set(reached)].filter((folder) => existsSync(folder) && !folders.includes(folder));
}

/** Whether the name could run something of the project's, or a function, in place of the system's program. */
async function isShadowed(program: string, { env, folder, folders }: Position): Promise<boolean> {
  if (Object.keys(env).some((name) => name.startsWith(`BASH_FUNC_${program}`))) return true;
  const path = env.PATH ?? windowsVariable('PATH', { ...thisMachine, env }) ?? '';
  const dirs = path.split(delimiter).flatMap((dir) => folders.map((from) => resolve(from, dir)));
  // Bash runs this file before every line.
  const startUp = env.BASH_ENV ? [resolve(folder, env.BASH_ENV)] : [];
  const copies = dirs.flatMap((dir) => [join(dir, program), join(dir, `${program}.exe`)]);
  for (const file of [...copies, ...startUp].filter(existsSync)) {
    const places = await Promise.all([followLinks(dirname(file)), followLinks(file)]);
    if (places.some((place) => contains(folder, place))) return true;
  }
  return false;
}

async function areInside(paths: readonly string[], position: Position): Promise<boolean> {
  for (const from of position.folders) {
    for (const path of paths) {
      const { real, warning } = await locate(position.folder, await walk(from, path));
      const meetsStore = position.protectedDirs.some((dir) => contains(dir, real) || contains(real, dir));
      if (warning || meetsStore) return false;
    }
  }
  return true;
}

/** As the system goes: `link/..` is the parent of what the link leads to, where `resolve` would drop both. */
async function walk(from: string, path: string): Promise<string> {
  let here = isAbsolute(path) ? '/' : from;
  for (const name of path.split('/')) {
    // Below what does not exist there is no link, and a long text with many slashes would take minutes.
    here = existsSync(here) ? await followLinks(join(here, name)) : join(here, name);
  }
  return here;
}
