// Tells which format a file or a folder is in, and hands it to that reader in formats/.
import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { readInstructionFile } from '../../platform/instructions/files.ts';
import { scopeOf } from '../../platform/instructions/scope.ts';
import { isUnicode } from '../../platform/text.ts';
import { readA3sFolder } from './formats/a3s.ts';
import { isFactFile, readFactFile, readFactFolder } from './formats/fact-files.ts';
import { looksLikeJson, readJson } from './formats/json.ts';
import { readMarkdown } from './formats/markdown.ts';
import { isRuleFile, RULES_FOLDER, readRuleFile } from './formats/rule-files.ts';
import { isMarkdownExport, readMarkdownExport } from './formats/tacit-markdown.ts';
import { type Place, placesIn } from './other-tools.ts';
import { readEach, readSourceText, refuseUnreadable, Unreadable } from './source.ts';
import type { Source } from './types.ts';

const MAX_MEGABYTES = 128;
const KODA_FILES = ['memory.md', 'learning/rules.md', 'rules.md'];
const LINKS_TO_FACT = /^\s{0,8}[-*+] \[[^\n]{0,300}?\]\((?!\w+:)[^\n)]{1,300}\.md>?\)/m;

export async function readSource(path: string): Promise<Source> {
  const stats = await stat(path).catch(refuseUnreadable);
  return stats.isDirectory() ? readFolder(path, await placesIn(path)) : readFile(path, true);
}

async function readFile(path: string, followLink: boolean): Promise<Source> {
  const [dir, name] = [dirname(path), basename(path)];
  if (name === 'index.json' && existsSync(join(dir, 'items'))) return readA3sFolder(join(dir, 'items'));
  const { text, encoding } = await readSourceText(path, { megabytes: MAX_MEGABYTES, followLink });
  const source = await readByFormat(text, path);
  if (isUnicode(encoding)) return source;
  const warning = `${name} does not name its encoding, and was read as ${encoding}. If letters look wrong, save it as UTF-8 and import that.`;
  return { ...source, warnings: [warning] };
}

async function readByFormat(given: string, path: string): Promise<Source> {
  const name = basename(path);
  if (isMarkdownExport(given)) return readMarkdownExport(given, name);
  // A list that was copied from a terminal brings its colours along.
  const text = given.includes('\x1b') ? stripVTControlCharacters(given) : given;
  if (text.trim() === '') throw new Unreadable('invalid-argument', 'It is empty.');
  if (isRuleFile(text, path)) return readRuleFile(text, path);
  if (looksLikeJson(text, name)) return readJson(text, name);
  if (name === 'MEMORY.md' && LINKS_TO_FACT.test(text)) return readFactFolder(dirname(path));
  if (isFactFile(text)) return readFactFile(text, name);
  if (/^(?:AGENTS|CLAUDE)\.md$/.test(name)) return readWithImports(text, path);
  const isKoda = KODA_FILES.some((file) => path.endsWith(join('.koda', file)));
  const source = await readMarkdown(text, name, isKoda);
  return name === '.cursorrules' ? { ...source, format: 'cursor' } : source;
}

/** A CLAUDE.md is often little more than `@AGENTS.md`. */
async function readWithImports(text: string, path: string): Promise<Source> {
  const [, ...imported] = await readInstructionFile(scopeOf(dirname(path)), basename(path));
  const files = [{ name: basename(path), text, problem: undefined }, ...imported];
  const names = files.map(({ name }) => name);
  return readEach('list', names, async (name, at) => {
    const { text = '', problem } = files[at] ?? {};
    if (problem) throw new Unreadable('invalid-argument', `It ${problem}.`);
    return readMarkdown(text, name, false);
  });
}

/** `found` is what other tools keep in it, if it is a project's folder. */
async function readFolder(dir: string, found: Place[] = []): Promise<Source> {
  const names = await readdir(dir).catch(refuseUnreadable);
  const visible = names.filter((name) => !name.startsWith('.'));
  const onlyHolds = (pattern: RegExp): boolean =>
    visible.length > 0 && visible.every((name) => pattern.test(name));
  const isRepository = names.includes('.git');

  if (
    basename(dir) === '.koda' ||
    onlyHolds(/^(?:memory\.md|learning)$/) ||
    dir.endsWith(join('.koda', 'learning'))
  )
    return readKodaFolder(dir);
  if (basename(dir) === '.cursor') return readFolder(join(dir, 'rules'));
  if (RULES_FOLDER.test(dir)) return readParts(dir, await ruleFilesIn(dir));
  // A repository's documents are not memories, and there may be thousands.
  const holdsFacts =
    !isRepository && (names.includes('MEMORY.md') || /^memor(?:y|ies)$/i.test(basename(dir)));
  const documents = !isRepository && onlyHolds(/\.(?:mdc?|txt)$/i) ? visible.sort() : [];
  const memory = existsSync(join(dir, 'memory', 'MEMORY.md')) ? ['memory'] : [];
  const places = found.map(({ path }) => relative(dir, path));
  const parts = [...new Set([...memory, ...places, ...documents])];
  if (found.some(({ format }) => format !== 'list')) return readParts(dir, parts);
  const items = ['memory/items', 'items'].map((below) => join(dir, below)).find((path) => existsSync(path));
  if (items) return readA3sFolder(items);
  if (basename(dir) === 'items' || onlyHolds(/\.json$/)) return readA3sFolder(dir);
  if (holdsFacts && memory.length === 0) return readFactFolder(dir);
  if (parts.length > 0) return readParts(dir, parts);
  if (onlyHolds(/^memory$|\.jsonl$/) && names.includes('memory')) return readFactFolder(join(dir, 'memory'));
  throw new Unreadable(
    'not-found',
    'It holds no memory of Claude Code, Cursor, koda, a3s or the MCP memory server. Name the file to import.',
  );
}

async function ruleFilesIn(dir: string): Promise<string[]> {
  const entries = await readdir(dir, { withFileTypes: true }).catch(() => []);
  const names = entries.map(async (entry) => {
    if (!entry.isDirectory()) return /\.mdc?$/i.test(entry.name) ? [entry.name] : [];
    return (await ruleFilesIn(join(dir, entry.name))).map((name) => join(entry.name, name));
  });
  return (await Promise.all(names)).flat().sort();
}

function readKodaFolder(dir: string): Promise<Source> {
  const present = KODA_FILES.filter((name) => existsSync(join(dir, name)));
  return readEach('koda', present, async (name) => {
    const { text } = await readSourceText(join(dir, name), { megabytes: MAX_MEGABYTES, followLink: false });
    return readMarkdown(text, name, true);
  });
}

function readParts(dir: string, names: string[]): Promise<Source> {
  return readEach('list', names, async (name) => {
    const isFolder = (await stat(join(dir, name)).catch(() => undefined))?.isDirectory();
    return isFolder ? readFolder(join(dir, name)) : readFile(join(dir, name), false);
  });
}
