// A fact as it travels: one file on the remote, named by the fact's identity.
import { hash, randomBytes } from 'node:crypto';
import * as z from 'zod';
import { MEMORY_TYPES, type Memory } from '../../../shared/memory.ts';
import { textAsMemory } from '../forget/earlier-texts.ts';
import { checked, DEFAULT_IMPORTANCE } from '../store/checks.ts';
import { storedOf } from '../store/history.ts';
import { labelsOf } from '../store/wording.ts';

/** The parts of a fact that are merged one by one. Removing a fact counts as a change of its text. */
export const FIELDS = ['text', 'labels', 'quote', 'type', 'tags', 'importance', 'pinned', 'guard'] as const;
export type Field = (typeof FIELDS)[number];

/** Random. The second text of a conflict gets the identity of the first, and a suffix. */
export const IDENTITY = '[0-9a-f]{16}(?:-[0-9a-f]{8}){0,20}';
export const newIdentity = (): string => randomBytes(8).toString('hex');
export const newChange = (): string => randomBytes(4).toString('hex');

const NO_TIME = new Date(0).toISOString();
const changeIds = z.array(z.string().regex(/^[0-9a-f]{8}$/));

const factSchema = z.object({
  /** Its file's name where it was last changed, as a wish. */
  id: z.string().max(500).optional(),
  content: z.string(),
  title: z.string(),
  summary: z.string(),
  type: z.enum(MEMORY_TYPES),
  tags: z.array(z.string()),
  importance: z.number(),
  pinned: z.boolean(),
  source: z.enum(['user', 'extracted', 'agent', 'imported', 'file']),
  createdAt: z.string().refine((time) => !Number.isNaN(Date.parse(time))),
  updatedAt: z.string().refine((time) => !Number.isNaN(Date.parse(time))),
  quote: z.string().optional(),
  chatId: z.string().optional(),
  guard: z.custom<Memory['guard']>().optional(),
});
export type Fact = z.infer<typeof factSchema>;

export const recordSchema = z.object({
  /** Absent once it is removed. */
  fact: factSchema.optional(),
  /** A random id for each change that led to each field. Whoever has all of the other's is ahead; no clock is asked. */
  changes: z.partialRecord(z.enum(FIELDS), changeIds),
  /** A random id for each forget of a point or an earlier text. That of a point is among the text's changes too. */
  erasures: changeIds.optional(),
  /** For the second text of a conflict: the user keeps both. */
  settled: z.literal(true).optional(),
  /** It was removed because it lives on elsewhere, so nothing that is done in this store forgets it. */
  moved: z.literal(true).optional(),
  /** Of `fact` as Tacit wrote it, so that an edit by hand shows. */
  hashes: z.partialRecord(z.enum(FIELDS), z.string()).optional(),
});
export type FactRecord = z.infer<typeof recordSchema>;
export type Hashes = Partial<Record<Field, string>>;

/** Tidied as the store would. Throws for a secret, a wrong value or one past a limit. */
export function checkedFact(fact: Fact): Fact {
  const tidied = { ...checked({ ...fact, source: 'imported' }), source: fact.source };
  return tidied.title && tidied.summary ? tidied : { ...labelsOf(tidied.content), ...tidied };
}

/** What syncs: a memory, or an accepted rule, which is only its text. */
export type Item = Pick<Memory, 'id' | 'content' | 'version'> & Partial<Memory>;
export const isMemory = (item: Item): item is Memory => item.scope !== undefined;

export function factOf(item: Item): Fact {
  // A rule has no times, but travels in the same record.
  const memory = isMemory(item) ? item : textAsMemory({ scope: 'project', id: '' }, item.content, NO_TIME);
  const fact = { ...storedOf(memory), id: memory.note ? undefined : memory.id };
  // The other machine writes the file itself, and could no longer tell that an agent wrote this one.
  return memory.byAnotherAgent ? { ...fact, source: 'agent', chatId: undefined } : fact;
}

export function textHash(content: string): string {
  return hashOf(content.replace(/\r+\n?/g, '\n').trim());
}

/** A field that has its usual value has no hash. */
export function hashesOf(fact: Fact): Hashes {
  return {
    text: textHash(fact.content),
    labels: hashOf(`${fact.title}\n${fact.summary}`),
    quote: fact.quote ? hashOf(fact.quote) : undefined,
    type: fact.type,
    tags: fact.tags.length > 0 ? hashOf(fact.tags.join('\n')) : undefined,
    importance: fact.importance === DEFAULT_IMPORTANCE ? undefined : String(fact.importance),
    pinned: fact.pinned ? 'yes' : undefined,
    guard: fact.guard && hashOf(JSON.stringify(fact.guard)),
  };
}

/** The record with an id for each edit that was made on the branch by hand, the same on every machine. Undefined if none was. */
export function withHandEdits({ hashes, ...record }: FactRecord): FactRecord | undefined {
  const now = record.fact ? hashesOf(record.fact) : {};
  const edited = FIELDS.filter((field) => hashes && now[field] !== hashes[field]);
  if (edited.length === 0) return undefined;
  if (record.fact && edited.includes('text') && !edited.includes('labels'))
    record.fact = { ...record.fact, ...labelsOf(record.fact.content), quote: undefined };
  const id = hash('sha256', JSON.stringify(record)).slice(0, 8);
  for (const field of edited) record.changes[field] = union(record.changes[field], [id]);
  return record;
}

export function hashOf(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 16);
}

/** The ids in `ids` that `known` lacks. */
export function unseen(ids: readonly string[] = [], known: readonly string[] = []): string[] {
  return ids.filter((id) => !known.includes(id));
}

export function union(one: readonly string[] = [], other: readonly string[] = []): string[] {
  return [...new Set([...one, ...other])];
}

type Lineage = Omit<FactRecord, 'fact'>;

/** Whether `one` knows of anything that `other` does not. */
export function isAhead(one: Lineage, other: Lineage): boolean {
  return (
    FIELDS.some((field) => unseen(one.changes[field], other.changes[field]).length > 0) ||
    unseen(one.erasures, other.erasures).length > 0 ||
    (one.settled === true && !other.settled)
  );
}
