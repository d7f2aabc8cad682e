// The one reader of a project's AGENTS.md, CLAUDE.md and `.claude/rules`, with what they import.
import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { causeOf } from '../files.ts';
import { isSecretFile } from '../secrets.ts';
import { decodeText } from '../text.ts';
import { splitHeader } from './header.ts';
import { foldersDownTo, isProjectFile, type Scope } from './scope.ts';

const MAIN_FILES = ['AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const RULES_DIR = join('.claude', 'rules');
const MAX_IMPORT_DEPTH = 5;
const MAX_FILES = 200;
const MAX_MEGABYTES = 1;

export interface InstructionFile {
  /** Relative to the opened folder, with `/`. */
  name: string;
  /** With line feeds only. Empty if there is a problem. */
  text: string;
  /** Why it was not loaded, as the end of a sentence that begins with its name. */
  problem?: string;
  /** It applies only to files that match one of these patterns, which are relative to `base`. */
  only?: { base: string; globs: string[] };
}

/** A rule file has a `base`: the folder that holds its `.claude`. */
interface Start {
  path: string;
  base?: string;
}

/** From the repository's root down to `folder`, the most specific last. Each file comes once. */
export async function readInstructionFiles(
  scope: Scope,
  folder: string = scope.folder,
): Promise<InstructionFile[]> {
  const starts: Start[] = [];
  for (const dir of foldersDownTo(scope.root, folder)) {
    for (const name of MAIN_FILES) starts.push({ path: join(dir, name) });
    for (const path of await rulesIn(join(dir, RULES_DIR), scope)) starts.push({ path, base: dir });
  }
  return readWithImports(starts, scope);
}

/** One file of the opened folder, followed by those that it imports. */
export function readInstructionFile(scope: Scope, name: string): Promise<InstructionFile[]> {
  return readWithImports([{ path: join(scope.folder, name) }], scope);
}

async function readWithImports(starts: Start[], scope: Scope): Promise<InstructionFile[]> {
  const files: InstructionFile[] = [];
  const visited = new Set<string>();

  async function add(
    { path, base }: Start,
    depth: number,
    inherited?: InstructionFile['only'],
  ): Promise<void> {
    const real = await realpath(path).catch(() => undefined);
    const stats = real ? await stat(real).catch(() => undefined) : undefined;
    // Most words after an `@` name a package or a person, so a path that leads to no file is no problem.
    if (!real || !stats?.isFile() || visited.has(real) || files.length >= MAX_FILES) return;
    const name = relative(scope.folder, path).split(sep).join('/');
    const { text, problem } = await contentOf(real, stats.size, scope);
    const { body, globs } = base ? splitHeader(text) : { body: text, globs: [] };
    const only = base && globs.length > 0 ? { base, globs } : inherited;
    visited.add(real);
    // CLAUDE.md is often a copy of AGENTS.md.
    const isCopy = files.some((file) => file.text === body && !file.only);
    if (!problem && (!body || isCopy)) return;
    files.push({ name, text: body, problem, only });
    if (depth === MAX_IMPORT_DEPTH || !body.includes('@')) return;
    // Most files import nothing, and are spared loading the Markdown parser.
    const { importsIn } = await import('./imports.ts');
    for (const imported of importsIn(body))
      await add({ path: resolve(dirname(real), imported) }, depth + 1, only);
  }

  for (const start of starts) await add(start, 0);
  return files;
}

async function rulesIn(dir: string, scope: Scope): Promise<string[]> {
  const real = await realpath(dir).catch(() => undefined);
  if (!real || !isProjectFile(real, scope)) return [];
  const entries = await readdir(dir, { withFileTypes: true }).catch(() => []);
  const paths = entries.map((entry) => {
    const path = join(dir, entry.name);
    return entry.isDirectory() ? rulesIn(path, scope) : /\.md$/i.test(entry.name) ? [path] : [];
  });
  return (await Promise.all(paths)).flat().sort();
}

/** A cloned repository could link to, or import, any file of the user's, and so have that sent to the model. */
async function contentOf(
  real: string,
  size: number,
  scope: Scope,
): Promise<Pick<InstructionFile, 'text' | 'problem'>> {
  const refused = (problem: string): { text: string; problem: string } => ({ text: '', problem });
  if (!isProjectFile(real, scope)) return refused('links out of the project');
  if (isSecretFile(relative(scope.root, real))) return refused('is a file of secrets');
  if (size > MAX_MEGABYTES * 1024 * 1024) return refused(`is larger than ${MAX_MEGABYTES} MB`);
  try {
    const decoded = decodeText(await readFile(real));
    if (!decoded) return refused('is a binary file');
    if (decoded.isGarbled) return refused('is in an unknown encoding, and needs saving as UTF-8');
    return { text: decoded.text.replace(/\r\n?/g, '\n').trim() };
  } catch (error) {
    return refused(`cannot be read: ${causeOf(error)}`);
  }
}
