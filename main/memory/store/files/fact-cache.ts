// What a large store's files said when they were last read. Checking a file's size and times takes a
// fraction of the time that reading and parsing it does, and a file whose size or times differ is always read.
import { crc32 } from 'node:zlib';
import type { Memory } from '../../../../shared/memory.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { findSecret } from '../../../platform/secrets.ts';
import { DEFAULT_IMPORTANCE } from '../checks.ts';
import type { Stamp } from './disk.ts';
import type { Fact } from './fact.ts';
import type { FactFile, FactFolder } from './fact-folder.ts';
import type { IndexFile } from './index-file.ts';
import type { Labels } from './index-labels.ts';

export const FACT_CACHE = 'facts-1';
/**
 * Raise it whenever a release reads the same file differently, or the rows change. It seeds each line's
 * checksum, so an older cache reads as damaged and is replaced, and no second copy of the facts stays behind.
 */
const VERSION = 4;
export const WORTH_CACHING = 500;
const ROWS_A_LINE = 250;

/** All that an index without notes adds to the facts: the titles and summaries that differ from their own. */
export interface CachedIndex {
  stamp: Stamp;
  labels: Map<string, Labels>;
}

export interface FactCache {
  files: Map<string, Required<FactFile>>;
  index?: CachedIndex;
}

/** A text, or the length of the start of the fact's content that it equals. */
type Excerpt = string | number;

type Row = [
  id: string,
  stamp: Stamp,
  content: string,
  title: Excerpt,
  summary: Excerpt,
  description: Excerpt,
  createdAt: string,
  version: string,
  lineHash: string,
  type: Fact['type'],
  source: Fact['source'],
  state: Fact['state'],
  unusual?: Partial<Fact>,
  labels?: Labels,
];

interface Line {
  index?: Stamp;
  rows: Row[];
}

/** Lines of a checksum, a space and JSON. */
export async function encodeFacts(directory: {
  facts: FactFolder;
  index: IndexFile;
  table: { get(id: string): Memory | undefined };
}): Promise<Buffer> {
  const { facts, index, table } = directory;
  const lines: Buffer[] = [];
  const rows: Row[] = [];
  const indexStamp = index.notes.size > 0 || index.problem ? undefined : index.stamp;
  const flush = (): void => {
    const json = JSON.stringify({ index: indexStamp, rows: rows.splice(0) } satisfies Line);
    lines.push(Buffer.from(`${crc32(json, VERSION)} ${json}\n`));
  };
  await inSlices(facts.files, ([id, { stamp, fact }]) => {
    const memory = table.get(id);
    if (!stamp || !fact || !memory || holdsSecret(fact, memory)) return;
    if (rows.push(rowOf(memory, stamp, fact)) === ROWS_A_LINE) flush();
  });
  flush();
  return Buffer.concat(lines);
}

/** A damaged line is skipped, and its files are read. */
export async function decodeFacts(bytes: Buffer): Promise<FactCache> {
  const cache: FactCache = { files: new Map() };
  await inSlices(linesIn(bytes), async ({ index, rows }) => {
    if (index) cache.index ??= { stamp: index, labels: new Map() };
    for (const row of rows) {
      cache.files.set(row[0], { stamp: row[1], fact: factOf(row) });
      if (row[13]) cache.index?.labels.set(row[0], row[13]);
    }
  });
  return cache;
}

function* linesIn(bytes: Buffer): Generator<Line> {
  for (let from = 0, to = bytes.indexOf('\n'); to >= 0; from = to + 1, to = bytes.indexOf('\n', from)) {
    const space = bytes.indexOf(' ', from);
    const json = bytes.subarray(space + 1, to);
    const isWhole =
      space > from &&
      space < to - 1 &&
      bytes.toString('latin1', from, space) === String(crc32(json, VERSION));
    if (isWhole) yield JSON.parse(json.toString()) as Line;
  }
}

/** Text that Tacit saved was checked for secrets then. What was written by hand was not. */
function holdsSecret(fact: Fact, { title, summary }: Labels): boolean {
  const isChecked = fact.source !== 'file' && title === fact.title && summary === fact.summary;
  return (
    !isChecked &&
    findSecret([fact.content, fact.description, fact.quote, title, summary].join('\n')) !== undefined
  );
}

function rowOf({ id, title, summary }: Memory, stamp: Stamp, fact: Fact): Row {
  const { content, createdAt, version, lineHash, type, source, state } = fact;
  const excerpt = (text: string): Excerpt => (content.startsWith(text) ? text.length : text);
  const texts = [excerpt(fact.title), excerpt(fact.summary), excerpt(fact.description)] as const;
  const row: Row = [id, stamp, content, ...texts, createdAt, version, lineHash, type, source, state];
  const usual = factOf(row);
  const unusual = Object.entries(fact).filter(([key, value]) =>
    key === 'tags' ? fact.tags.length > 0 : value !== usual[key as keyof Fact],
  );
  if (unusual.length > 0) row[12] = Object.fromEntries(unusual);
  if (title !== fact.title || summary !== fact.summary) row[13] = { title, summary };
  return row;
}

function factOf(row: Row): Fact {
  const content = row[2];
  const usual: Fact = {
    type: row[9],
    title: expanded(row[3], content),
    content,
    summary: expanded(row[4], content),
    tags: [],
    importance: DEFAULT_IMPORTANCE,
    pinned: false,
    createdAt: row[6],
    updatedAt: row[6],
    source: row[10],
    quote: undefined,
    chatId: undefined,
    byAnotherAgent: undefined,
    guard: undefined,
    guardFault: undefined,
    state: row[11],
    description: expanded(row[5], content),
    lineHash: row[8],
    version: row[7],
  };
  return row[12] ? Object.assign(usual, row[12]) : usual;
}

function expanded(excerpt: Excerpt, content: string): string {
  return typeof excerpt === 'number' ? content.slice(0, excerpt) : excerpt;
}
