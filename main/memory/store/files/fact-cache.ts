// What a large store's files said when they were last read. Checking a file's size and times takes less
// than half as long as reading it, and a file whose size or times differ is always read.
import { crc32 } from 'node:zlib';
import { findSecret } from '../../../platform/secrets.ts';
import { inSlices } from '../pacing.ts';
import type { Stamp } from './disk.ts';
import type { Fact } from './fact.ts';
import type { FactFile } from './fact-folder.ts';

/** The number changes whenever a release reads the same file differently. */
export const FACT_CACHE = 'facts-1';
export const WORTH_CACHING = 500;
const ROWS_A_LINE = 250;

type Row = ReturnType<typeof rowOf>;

/** Lines of a checksum, a space and a JSON array of rows. */
export async function encodeFacts(files: ReadonlyMap<string, FactFile>): Promise<Buffer> {
  const lines: Buffer[] = [];
  const rows: Row[] = [];
  const flush = (): void => {
    const json = JSON.stringify(rows.splice(0));
    lines.push(Buffer.from(`${crc32(json)} ${json}\n`));
  };
  await inSlices(files, ([id, { stamp, fact }]) => {
    if (stamp && fact && !holdsSecret(fact) && rows.push(rowOf(id, stamp, fact)) === ROWS_A_LINE) flush();
  });
  flush();
  return Buffer.concat(lines);
}

/** A damaged line is skipped, and its files are read. */
export async function decodeFacts(bytes: Buffer): Promise<Map<string, Required<FactFile>>> {
  const files = new Map<string, Required<FactFile>>();
  await inSlices(rowsIn(bytes), (row) => files.set(row[0], { stamp: row[1], fact: factOf(row) }));
  return files;
}

function* rowsIn(bytes: Buffer): Generator<Row> {
  for (let from = 0, to = bytes.indexOf('\n'); to >= 0; from = to + 1, to = bytes.indexOf('\n', from)) {
    const space = bytes.indexOf(' ', from);
    const json = bytes.subarray(space + 1, to);
    if (space > from && space < to - 1 && bytes.toString('latin1', from, space) === String(crc32(json))) {
      yield* JSON.parse(json.toString()) as Row[];
    }
  }
}

function holdsSecret({ state, source, content, description, quote }: Fact): boolean {
  return (
    (state !== 'intact' || source === 'file') &&
    findSecret(`${content}\n${description}\n${quote ?? ''}`) !== undefined
  );
}

function rowOf(id: string, stamp: Stamp, fact: Fact) {
  const { type, title, content, summary, tags, importance, pinned, createdAt, updatedAt, source } = fact;
  const { quote = '', chatId = '', state, lineHash, version } = fact;
  const description = fact.description === summary ? null : fact.description;
  return [
    id,
    stamp,
    type,
    title,
    content,
    summary,
    tags,
    importance,
    pinned,
    createdAt,
    updatedAt,
    source,
    quote,
    chatId,
    state,
    description,
    lineHash,
    version,
  ] as const;
}

function factOf(row: Row): Fact {
  return {
    type: row[2],
    title: row[3],
    content: row[4],
    summary: row[5],
    tags: row[6],
    importance: row[7],
    pinned: row[8],
    createdAt: row[9],
    updatedAt: row[10],
    source: row[11],
    quote: row[12] || undefined,
    chatId: row[13] || undefined,
    state: row[14],
    description: row[15] ?? row[5],
    lineHash: row[16],
    version: row[17],
  };
}
