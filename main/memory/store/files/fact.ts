import { MEMORY_TYPES, type MemorySource, type MemoryType } from '../../../../shared/memory.ts';
import { isRecord } from '../../../platform/json.ts';
import { type DecodedText, decodeText, UNKNOWN_ENCODING } from '../../../platform/text.ts';
import { asProposal, readGuard } from '../../guards/fields.ts';
import { looseText } from '../../text/same-text.ts';
import { plainWords } from '../../text/words.ts';
import { DEFAULT_IMPORTANCE, isoTime } from '../checks.ts';
import type { StoredMemory } from '../memory-store.ts';
import { checksum, oneLine, summaryOf, titleFor, titleOf } from '../wording.ts';
import { type Fields, readFields, splitFrontMatter } from './front-matter.ts';

/** What one file says, before its index line is taken into account. */
export interface Fact extends Omit<StoredMemory, 'id'> {
  /** By the hash of the body: as Tacit wrote it, changed since, or with no hash to tell by. */
  state: 'intact' | 'edited' | 'unhashed';
  description: string;
  byAnotherAgent?: true;
  guardFault?: string;
  /** The checksum of the index wording that Tacit wrote for it. */
  lineHash: string;
  /** Differs whenever anything else here does. */
  version: string;
}

/** A string says why the file cannot be read. Undefined is an empty file, which is no fault. */
export type Reading = Fact | string | undefined;

const SOURCES: readonly MemorySource[] = ['user', 'extracted', 'agent', 'imported'];
const BINARY = 'It is not text.';
const CUT_OFF = 'Its front matter never closes, so the file may be cut off. Add the closing "---" line.';
const CONFLICT = 'It holds merge conflict markers, so it is not used. Keep one side, and delete the markers.';
const CONFLICT_MARKER = /^(?:<{7}|>{7})(?: |$)/m;
const FENCED_CODE = /^ {0,3}(```|~~~)[\s\S]*?^ {0,3}\1/gm;
const ALIAS_BOMB = 'Its front matter repeats YAML aliases past the limit of 100. Write the values out.';
const ISO_TIME = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

export function factText(bytes: Buffer): string | undefined {
  return decodeFact(bytes)?.text;
}

export function readFact(bytes: Buffer, modifiedMs: number): Reading | Promise<Reading> {
  const decoded = decodeFact(bytes);
  return decoded?.isGarbled ? UNKNOWN_ENCODING : parseFact(decoded?.text, modifiedMs);
}

function decodeFact(bytes: Buffer): DecodedText | undefined {
  // A saved text may hold any character. Its hash then tells it from a damaged file.
  const isSavedWithNul = bytes.toString('latin1', 0, 4) === '---\n' && bytes.includes(0);
  return isSavedWithNul ? { text: bytes.toString(), encoding: 'utf8' } : decodeText(bytes);
}

/** A promise only where the YAML library is needed, which keeps a large store quick to open. */
export function parseFact(text: string | undefined, modifiedMs: number): Reading | Promise<Reading> {
  if (text === undefined) return BINARY;
  const { front, body, cutOff } = splitFrontMatter(text);
  if (cutOff) return CUT_OFF;
  const build = (fields: Fields): Reading => {
    const fact = factOf(fields, body, modifiedMs, text);
    if (front && CONFLICT_MARKER.test(front)) return CONFLICT;
    // A text that Tacit saved, and that nobody has changed, may hold anything.
    if (fact?.state === 'intact') return fact;
    return text.includes('\0') ? BINARY : hasConflict(body) ? CONFLICT : fact;
  };
  const fields = front === undefined ? {} : readFields(front);
  return fields instanceof Promise ? fields.then((read) => (read ? build(read) : ALIAS_BOMB)) : build(fields);
}

/** Whether parsing this text would give the same fact. A date that is not in the text came from the file's time. */
export function isParsedFrom({ state, version, updatedAt }: Fact, text: string): boolean {
  return state === 'intact' && text.includes(updatedAt) && version === checksum(text + updatedAt);
}

/** Markers in a block of code are taken for an example. */
function hasConflict(body: string): boolean {
  return CONFLICT_MARKER.test(body) && CONFLICT_MARKER.test(body.replace(FENCED_CODE, ''));
}

export function bodyHash(body: string): string {
  // An editor that changes the line endings has not changed the text.
  return checksum(body.includes('\r') ? body.replace(/\r+\n?/g, '\n') : body);
}

export function typeIn(text: string): MemoryType | undefined {
  const word = text.trim().toLowerCase();
  return MEMORY_TYPES.find((type) => word === type || word === `${type}s`);
}

/**
 * Whether a title may be left from an earlier text. With no hash, the sign of an edit is a description that
 * says what the body says but for a few words. A title of a word or two that names the topic is no such sign.
 */
export function mayBeOutdated(title: string, fact: Pick<Fact, 'state' | 'description' | 'content'>): boolean {
  if (fact.state !== 'unhashed') return fact.state === 'edited';
  const described = plainWords(fact.description);
  if (described.length < 3) return false;
  if (looseText(title) === looseText(fact.description)) return true;
  const said = new Set(plainWords(fact.content));
  const missing = described.filter((word) => !said.has(word));
  return missing.length * 2 < described.length && plainWords(title).some((word) => missing.includes(word));
}

function factOf(fields: Fields, body: string, modifiedMs: number, text: string): Fact | undefined {
  const metadata = isRecord(fields.metadata) ? fields.metadata : fields;
  const field = (key: string): string => {
    const value = metadata[key] ?? fields[key];
    return typeof value === 'string' ? value : '';
  };
  const hash = field('hash');
  const state = !/^[0-9a-f]{8}$/.test(hash) ? 'unhashed' : hash === bodyHash(body) ? 'intact' : 'edited';
  const description = field('description');
  // Someone who deletes the text that Tacit saved does not want its description in its place.
  const content = body || (state === 'unhashed' ? description.trim() : '');
  if (!content) return undefined;

  const intact = state === 'intact';
  const created = timeIn(field('created'));
  const updatedAt = (intact && (timeIn(field('updated')) ?? created)) || new Date(modifiedMs).toISOString();
  const name = oneLine(field('title') || (field('name').includes(' ') ? field('name') : ''));
  const importance = Number.parseFloat(field('importance').replace(',', '.'));
  const savedBy = intact ? SOURCES.find((known) => known === field('source')) : undefined;
  // Tacit's own agent notes its chat, and one that saves over MCP has none. An agent that writes the file
  // itself notes its session, or `node_type` without Tacit's hash.
  const isByAnotherAgent = savedBy
    ? savedBy === 'agent' && !field('chat')
    : field('originSessionId') !== '' || (!intact && field('node_type') !== '');
  const { guard, guardFault } = readGuard(metadata.guard ?? fields.guard);
  return {
    type: typeIn(field('type')) ?? 'project',
    title:
      name && mayBeOutdated(name, { state, description, content })
        ? titleFor(content, name)
        : name || titleOf(content),
    content,
    summary: (intact && oneLine(description)) || summaryOf(content),
    tags: tagsIn(metadata.tags ?? fields.tags),
    importance: Number.isNaN(importance) ? DEFAULT_IMPORTANCE : Math.min(1, Math.max(0, importance)),
    pinned: /^(true|yes|on)$/i.test(field('pinned')),
    createdAt: created ?? updatedAt,
    updatedAt,
    source: savedBy ?? 'file',
    quote: (state !== 'edited' && field('quote')) || undefined,
    chatId: field('chat') || undefined,
    byAnotherAgent: (state !== 'edited' && isByAnotherAgent) || undefined,
    guard: guard && state === 'unhashed' && isByAnotherAgent ? asProposal(guard) : guard,
    guardFault,
    state,
    description,
    lineHash: field('line'),
    version: checksum(text + updatedAt),
  };
}

function timeIn(text: string): string | undefined {
  if (text === '') return undefined;
  return ISO_TIME.test(text) ? text : /^\d{4}[-/]\d/.test(text) ? isoTime(text) : undefined;
}

function tagsIn(value: unknown): string[] {
  if (value === undefined) return [];
  const items = typeof value === 'string' ? value.replace(/^\[|\]$/g, '').split(/[,，]/) : value;
  if (!Array.isArray(items)) return [];
  const tags = items.map((item) => (typeof item === 'object' ? '' : oneLine(String(item))));
  return [...new Set(tags.filter(Boolean))];
}
