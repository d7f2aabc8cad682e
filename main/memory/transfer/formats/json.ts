import * as z from 'zod';
import { parseJson } from '../../../platform/json.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { emptySource, linesOf, NOT_JSON, refuseIfTooMany, tooMany, Unreadable } from '../source.ts';
import type { Source } from '../types.ts';
import { addA3sItem, isA3sItem } from './a3s.ts';
import { addGraphRecord, isGraphRecord } from './mcp-memory.ts';
import { addMemory, isExport, readExport } from './tacit.ts';

/** The value is undefined for a line that is not JSON. */
type JsonRecord = { record: string; value: unknown };

const graphSchema = z.object({ entities: z.array(z.unknown()), relations: z.array(z.unknown()).default([]) });
const withContent = z.union([z.string(), z.object({ content: z.string() })]);

const READERS = [
  { format: 'mcp-memory', recognises: isGraphRecord, add: addGraphRecord },
  { format: 'a3s', recognises: isA3sItem, add: addA3sItem },
  { format: 'list', recognises: (value: unknown) => withContent.safeParse(value).success, add: addMemory },
] as const;

/** Enough to get past a few damaged records at the top. */
const SAMPLED_RECORDS = 100;

/** A document spread over lines cannot be read a line at a time, and half of one must not pass for all. */
const OPENS_A_DOCUMENT = /^\s*(?:\[|\{\s*[\r\n]|\{\s*"format")/;
/** Over twice what the largest export holds. */
const MAX_VALUES = 4_000_000;
const BROKEN = 'It is not valid JSON, and may be cut off';
const FOREIGN = 'It is JSON, but not from Tacit, a3s or the MCP memory server';

function refusal(cause: string): Unreadable {
  return new Unreadable('invalid-argument', `${cause}. Check the file, or give a list with one fact a line.`);
}

export function looksLikeJson(text: string, name: string): boolean {
  return (
    /\.(?:jsonl?|ndjson)$/i.test(name) || /^(?:[^\n{]{0,200}\n){0,3}\s{0,200}(?:\{\s*"|\[\s*[{"])/.test(text)
  );
}

/** One JSON document, or one a line. The records say whose they are; the file's name does not. */
export async function readJson(given: string, name: string): Promise<Source> {
  // Copied from a chat or a page, it comes inside a fence.
  const text = given.replace(/^```\w{0,10}[ \r]?$/gm, '');
  refuseIfTooManyValues(text);
  const whole = parseJson(text);
  if (isExport(whole)) return readExport(whole);
  if (whole === undefined && OPENS_A_DOCUMENT.test(text)) throw refusal(BROKEN);
  const records = whole === undefined ? await recordsByLine(text, name) : recordsIn(whole, name);
  if (records.length === 0 && whole !== undefined) return emptySource('list');

  const sample = records
    .slice(0, SAMPLED_RECORDS)
    .filter(({ value }) => whole !== undefined || typeof value === 'object');
  const reader = READERS.find(({ recognises }) => sample.some(({ value }) => recognises(value)));
  if (!reader) throw refusal(whole === undefined ? BROKEN : FOREIGN);
  const source = emptySource(reader.format);
  await inSlices(records, ({ value, record }) =>
    value === undefined
      ? source.skipped.push({ record, reason: NOT_JSON })
      : reader.add(source, value, record),
  );
  return source;
}

/** Counted before parsing, since a parsed `{}` takes many times the memory of its text. */
function refuseIfTooManyValues(text: string): void {
  let values = 0;
  let inString = false;
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (character === '\n') inString = false;
    else if (inString) at += character === '\\' ? 1 : 0;
    else if ((character === ',' || character === '[' || character === '{') && ++values > MAX_VALUES)
      throw tooMany('JSON values', MAX_VALUES);
  }
}

function recordsIn(whole: unknown, name: string): JsonRecord[] {
  const graph = graphSchema.safeParse(whole).data;
  const list = graph ? graph.entities.concat(graph.relations) : whole;
  if (!Array.isArray(list)) return [{ record: name, value: whole }];
  refuseIfTooMany(list.length);
  return list.map((value, index) => ({ record: `${name}, record ${index + 1}`, value }));
}

async function recordsByLine(text: string, name: string): Promise<JsonRecord[]> {
  const records: JsonRecord[] = [];
  await inSlices(linesOf(text).entries(), ([index, raw]) => {
    const line = raw.trim();
    const isTitle = records.length === 0 && !line.startsWith('{');
    if (line === '' || isTitle || /^(?:#|\/\/)/.test(line)) return;
    refuseIfTooMany(
      records.push({ record: `${name}, line ${index + 1}`, value: parseJson(line.replace(/,$/, '')) }),
    );
  });
  return records;
}
