// What a large store's files said when they were last read. Checking a file's size and times takes a
// fraction of the time that reading and parsing it does, and a file whose size or times differ is always read.
import { crc32 } from 'node:zlib';
import type { Memory } from '../../../../shared/memory.ts';
import { findSecret } from '../../../platform/secrets.ts';
import { inSlices } from '../pacing.ts';
import type { Stamp } from './disk.ts';
import type { Fact } from './fact.ts';
import type { FactFile, FactFolder } from './fact-folder.ts';
import type { IndexFile } from './index-file.ts';

/** The number changes whenever a release reads the same file differently. */
export const FACT_CACHE = 'facts-1';
export const WORTH_CACHING = 500;
const ROWS_A_LINE = 250;

type Labels = Pick<Memory, 'title' | 'summary'>;

/** All that an index without notes adds to the facts: the titles and summaries that differ from their own. */
export interface IndexDigest {
  stamp: Stamp;
  labels: Map<string, Labels>;
}

export interface FactCache {
  files: Map<string, Required<FactFile>>;
  index?: IndexDigest;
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
  traits: number,
  extra?: Pick<Fact, 'quote' | 'chatId'> & { updatedAt?: string; labels?: Labels },
];

/** What many facts have in common is written once a line. */
type Traits = Pick<Fact, 'type' | 'tags' | 'importance' | 'pinned' | 'source' | 'state'>;

interface Line {
  index?: Stamp;
  traits: Traits[];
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
  const traits = new Map<string, number>();
  const flush = (): void => {
    const line: Line = { traits: [...traits.keys()].map((json) => JSON.parse(json)), rows: rows.splice(0) };
    const json = JSON.stringify(
      index.notes.size > 0 || index.problem ? line : { ...line, index: index.stamp },
    );
    lines.push(Buffer.from(`${crc32(json)} ${json}\n`));
    traits.clear();
  };
  await inSlices(facts.files, ([id, { stamp, fact }]) => {
    const memory = table.get(id);
    if (!stamp || !fact || !memory || holdsSecret(fact, memory)) return;
    const { type, tags, importance, pinned, source, state } = fact;
    const own = JSON.stringify({ type, tags, importance, pinned, source, state });
    const at = traits.get(own) ?? traits.size;
    traits.set(own, at);
    if (rows.push(rowOf(memory, stamp, fact, at)) === ROWS_A_LINE) flush();
  });
  flush();
  return Buffer.concat(lines);
}

/** A damaged line is skipped, and its files are read. */
export async function decodeFacts(bytes: Buffer): Promise<FactCache> {
  const cache: FactCache = { files: new Map() };
  await inSlices(linesIn(bytes), async ({ index, traits, rows }) => {
    if (index) cache.index ??= { stamp: index, labels: new Map() };
    for (const row of rows) {
      const own = traits[row[9]];
      if (own) cache.files.set(row[0], { stamp: row[1], fact: factOf(row, own) });
      if (row[10]?.labels) cache.index?.labels.set(row[0], row[10].labels);
    }
  });
  return cache;
}

function* linesIn(bytes: Buffer): Generator<Line> {
  for (let from = 0, to = bytes.indexOf('\n'); to >= 0; from = to + 1, to = bytes.indexOf('\n', from)) {
    const space = bytes.indexOf(' ', from);
    const json = bytes.subarray(space + 1, to);
    const isWhole =
      space > from && space < to - 1 && bytes.toString('latin1', from, space) === String(crc32(json));
    if (isWhole) yield JSON.parse(json.toString()) as Line;
  }
}

/** What was written by hand was never checked. */
function holdsSecret(fact: Fact, { title, summary }: Labels): boolean {
  const isChecked = fact.source !== 'file' && title === fact.title && summary === fact.summary;
  return (
    !isChecked &&
    findSecret([fact.content, fact.description, fact.quote, title, summary].join('\n')) !== undefined
  );
}

function rowOf({ id, title, summary }: Memory, stamp: Stamp, fact: Fact, traits: number): Row {
  const { content, createdAt, updatedAt, quote, chatId } = fact;
  const excerpt = (text: string): Excerpt => (content.startsWith(text) ? text.length : text);
  const texts = [excerpt(fact.title), excerpt(fact.summary), excerpt(fact.description)] as const;
  const row: Row = [id, stamp, content, ...texts, createdAt, fact.version, fact.lineHash, traits];
  const labels = title === fact.title && summary === fact.summary ? undefined : { title, summary };
  const extra = { quote, chatId, labels, updatedAt: updatedAt === createdAt ? undefined : updatedAt };
  if (Object.values(extra).some(Boolean)) row[10] = extra;
  return row;
}

function factOf(row: Row, traits: Traits): Fact {
  const content = row[2];
  return {
    type: traits.type,
    title: expanded(row[3], content),
    content,
    summary: expanded(row[4], content),
    tags: [...traits.tags],
    importance: traits.importance,
    pinned: traits.pinned,
    createdAt: row[6],
    updatedAt: row[10]?.updatedAt ?? row[6],
    source: traits.source,
    quote: row[10]?.quote,
    chatId: row[10]?.chatId,
    state: traits.state,
    description: expanded(row[5], content),
    lineHash: row[8],
    version: row[7],
  };
}

function expanded(excerpt: Excerpt, content: string): string {
  return typeof excerpt === 'number' ? content.slice(0, excerpt) : excerpt;
}
