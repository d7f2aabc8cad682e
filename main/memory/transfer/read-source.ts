import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { readA3sFolder } from './formats/a3s.ts';
import { isFactFile, readFactFile, readFactFolder } from './formats/fact-files.ts';
import { looksLikeJson, readJson } from './formats/json.ts';
import { readMarkdown } from './formats/markdown.ts';
import {
  emptySource,
  joinSources,
  readSourceText,
  refuseIfTooMany,
  Unreadable,
  unreadable,
} from './source.ts';
import type { Source } from './types.ts';

const MAX_MEGABYTES = 128;
const KODA_FILES = ['memory.md', 'learning/rules.md', 'rules.md'];
/** Where the other tools keep memory, seen from a project's folder or from their own. */
const NESTED_SOURCES = ['.koda', '.a3s', 'memory.jsonl'];
const LINKS_TO_FACT = /^\s{0,8}[-*+] \[[^\n]{0,300}?\]\((?!\w+:)[^\n)]{1,300}\.md>?\)/m;

/** Reads a file or a folder in whichever format it turns out to be. */
export async function readSource(path: string): Promise<Source> {
  const stats = await stat(path).catch((error: unknown) => {
    throw unreadable(error);
  });
  return stats.isDirectory() ? readFolder(path) : readFile(path, true);
}

async function readFile(path: string, followLink: boolean): Promise<Source> {
  const [dir, name] = [dirname(path), basename(path)];
  if (name === 'index.json' && existsSync(join(dir, 'items'))) return readA3sFolder(join(dir, 'items'));
  const text = await readSourceText(path, { megabytes: MAX_MEGABYTES, followLink });
  if (text.trim() === '') throw new Unreadable('invalid-argument', 'It is empty.');
  if (looksLikeJson(text, name)) return readJson(text, name);
  if (name === 'MEMORY.md' && LINKS_TO_FACT.test(text)) return readFactFolder(dir);
  if (isFactFile(text)) return readFactFile(text, name);
  const isKoda = KODA_FILES.some((file) => path.endsWith(join('.koda', file)));
  return readMarkdown(text, name, isKoda);
}

async function readFolder(dir: string): Promise<Source> {
  const names = await readdir(dir).catch((error: unknown) => {
    throw unreadable(error);
  });
  const visible = names.filter((name) => !name.startsWith('.'));
  const onlyHolds = (pattern: RegExp): boolean =>
    visible.length > 0 && visible.every((name) => pattern.test(name));

  if (
    basename(dir) === '.koda' ||
    onlyHolds(/^(?:memory\.md|learning)$/) ||
    dir.endsWith(join('.koda', 'learning'))
  )
    return readKodaFolder(dir);
  const nested = NESTED_SOURCES.filter((name) => names.includes(name));
  if (nested.length > 0) return readNested(dir, nested);
  const items = ['memory/items', 'items'].map((below) => join(dir, below)).find((path) => existsSync(path));
  if (items) return readA3sFolder(items);
  if (basename(dir) === 'items' || onlyHolds(/\.json$/)) return readA3sFolder(dir);
  if (existsSync(join(dir, 'memory', 'MEMORY.md'))) return readFactFolder(join(dir, 'memory'));
  // A repository's documents are not memories, and there may be thousands.
  const holdsFacts = names.includes('MEMORY.md') || /^memor(?:y|ies)$/i.test(basename(dir));
  if (holdsFacts && !names.includes('.git')) return readFactFolder(dir);
  if (onlyHolds(/\.(?:md|txt)$/) && !names.includes('.git'))
    return readEach('list', visible.sort(), (name) => readFile(join(dir, name), false));
  if (onlyHolds(/^memory$|\.jsonl$/) && names.includes('memory')) return readFactFolder(join(dir, 'memory'));
  throw new Unreadable(
    'not-found',
    'It holds no memory of Claude Code, koda, a3s or the MCP memory server. Name the file to import.',
  );
}

function readKodaFolder(dir: string): Promise<Source> {
  const present = KODA_FILES.filter((name) => existsSync(join(dir, name)));
  return readEach('koda', present, async (name) =>
    readMarkdown(
      await readSourceText(join(dir, name), { megabytes: MAX_MEGABYTES, followLink: false }),
      name,
      true,
    ),
  );
}

function readNested(dir: string, names: string[]): Promise<Source> {
  const format = names[0] === '.koda' ? 'koda' : names[0] === '.a3s' ? 'a3s' : 'mcp-memory';
  return readEach(format, names, (name) =>
    name.startsWith('.') ? readFolder(join(dir, name)) : readFile(join(dir, name), false),
  );
}

/** A part that cannot be read is reported, and the others go in. */
async function readEach(
  format: Source['format'],
  names: string[],
  read: (name: string) => Promise<Source>,
): Promise<Source> {
  const parts: Source[] = [];
  let records = 0;
  for (const record of names) {
    parts.push(
      await read(record).catch((error: unknown) => {
        if (!(error instanceof Unreadable)) throw error;
        return { ...emptySource(format), skipped: [{ record, reason: error.message }] };
      }),
    );
    records += parts.at(-1)?.facts.length ?? 0;
    refuseIfTooMany(records);
  }
  return joinSources(parts[0]?.format ?? format, parts);
}
