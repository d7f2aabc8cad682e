import { TacitError } from '../../../shared/errors.ts';
import { MAX_MEMORY_LENGTH, MEMORY_TYPES } from '../../../shared/memory.ts';
import { findSecret } from '../../platform/secrets.ts';
import { checkedGuard } from '../guards/fields.ts';
import type { NewMemory, Patch } from './collection.ts';
import { oneLine } from './wording.ts';

export const MAX_MEMORIES = 100_000;
export const DEFAULT_IMPORTANCE = 0.5;
/** A fact's file is read up to 256 KB, and needs room for its front matter. */
const MAX_IMPORTED_KB = 240;
const MAX_TAGS = 100;
const MAX_LABEL_LENGTH = 200;
const MAX_SUMMARY_LENGTH = 1_000;

/** The given fields, tidied as they will be stored. Throws for a secret, a wrong value or one past a limit. */
export function checked<T extends Partial<Omit<NewMemory, 'guard'>> & Pick<Patch, 'guard'>>(fields: T): T {
  const { type, importance } = fields;
  const content = fields.content?.toWellFormed().trim();
  if (content === '') throw invalid('A memory needs some text.');
  if (content !== undefined && fields.source === 'imported') refuseIfPastFileLimit(content);
  else if (content !== undefined) refuseIfLong('A memory', content, MAX_MEMORY_LENGTH);
  if (type !== undefined && !MEMORY_TYPES.includes(type)) {
    throw invalid(`A memory's type is one of ${MEMORY_TYPES.join(', ')}.`);
  }
  if (importance !== undefined && !(importance >= 0 && importance <= 1)) {
    throw invalid("A memory's importance is a number from 0 to 1.");
  }
  // A secret is looked for before anything is cut, since half of one would not be recognised.
  for (const text of [
    content,
    fields.title,
    fields.summary,
    fields.quote,
    fields.id,
    ...(fields.tags ?? []),
  ]) {
    const secret = text && findSecret(text);
    if (secret) {
      const advice = 'Say where it is kept instead, such as the name of its variable.';
      throw new TacitError('secret', `Not saved, because it holds ${secret}. ${advice}`);
    }
  }
  const tidied = {
    ...fields,
    content,
    title: label(fields.title, MAX_LABEL_LENGTH),
    summary: label(fields.summary, MAX_SUMMARY_LENGTH),
    chatId: label(fields.chatId, MAX_LABEL_LENGTH),
    quote: fields.quote?.trim().slice(0, MAX_MEMORY_LENGTH).trimEnd().toWellFormed(),
    tags: fields.tags && checkedTags(fields.tags),
    guard: fields.guard && checkedGuard(fields.guard),
    createdAt: isoTime(fields.createdAt),
    updatedAt: isoTime(fields.updatedAt),
  };
  return Object.fromEntries(Object.entries(tidied).filter(([, value]) => value !== undefined)) as T;
}

export function checkedTags(given: readonly string[]): string[] {
  const tags = [...new Set(given.map((tag) => oneLine(tag).toWellFormed()).filter(Boolean))];
  for (const tag of tags) refuseIfLong('A tag', tag, MAX_LABEL_LENGTH);
  if (tags.length > MAX_TAGS) {
    throw new TacitError(
      'limit',
      `A memory takes at most ${MAX_TAGS} tags, and this one has ${tags.length}.`,
    );
  }
  return tags;
}

export function refuseIfFull(count: number): void {
  if (count < MAX_MEMORIES) return;
  const limit = MAX_MEMORIES.toLocaleString('en');
  throw new TacitError('limit', `Not saved: the limit of ${limit} memories is reached. Forget some first.`);
}

export function isoTime(text: string | undefined): string | undefined {
  const time = new Date(text ?? Number.NaN);
  return Number.isNaN(time.getTime()) ? undefined : time.toISOString();
}

/** A fact that was written by hand can be as long as its file, and must survive an export and import. */
function refuseIfPastFileLimit(content: string): void {
  if (Buffer.byteLength(content) <= MAX_IMPORTED_KB * 1024) return;
  throw new TacitError('limit', `An imported memory holds at most ${MAX_IMPORTED_KB} KB. Split it up.`);
}

export function refuseIfLong(what: string, text: string, limit: number): void {
  // An emoji is two units long and counts once.
  if (text.length <= limit || (text.length <= limit * 2 && [...text].length <= limit)) return;
  const message = `${what} holds at most ${limit.toLocaleString('en')} characters. Shorten it, or split it up.`;
  throw new TacitError('limit', message);
}

function label(text: string | undefined, limit: number): string | undefined {
  return (
    oneLine(text ?? '')
      .slice(0, limit)
      .trimEnd()
      .toWellFormed() || undefined
  );
}

function invalid(message: string): TacitError {
  return new TacitError('invalid-argument', message);
}

/** ZCode would read a `.md` file as a fact. */
export function checkedStateName(name: string): string {
  if (/^\w[\w.@+-]*(\/\w[\w.@+-]*)?$/.test(name) && !/\.md$/i.test(name)) return name;
  throw invalid(`"${name}" cannot name a state file.`);
}
