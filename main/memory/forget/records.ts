import { createHash, randomUUID } from 'node:crypto';
import * as z from 'zod';
import { MEMORY_SCOPES, type MemoryScope } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { JOB_LIFETIME_MS } from '../extraction/job.ts';
import { newKey, openRecords, type Records } from '../extraction/records.ts';
import type { Collections } from '../store/scopes.ts';
import { type Forget, type Forgets, forgetsOf, wordsToHash } from './keep-out.ts';

/** Past this many texts, a forget covers everything that was said before it. */
const MAX_TEXTS = 200;

const recordSchema = z.object({
  at: z.iso.datetime(),
  salt: z.string(),
  /** For each text, a salted hash of each key word, sorted. */
  prints: z.array(z.array(z.int())).or(z.literal('everything')),
});
type ForgetRecord = z.infer<typeof recordSchema>;

/** The records in `.tacit/forgotten/`. Those of personal memories are in the personal store, for every project. */
export interface ForgetRecords {
  add(scope: MemoryScope, texts: readonly string[]): Promise<Forgets>;
  read(): Promise<Forgets>;
  /** Removes the records that are older than any queued turn can be. */
  tidy(): Promise<void>;
}

export function openForgetRecords(collections: Collections, clock: Clock): ForgetRecords {
  const folderOf = (scope: MemoryScope): Records<ForgetRecord> =>
    openRecords(collections[scope].state, 'forgotten', recordSchema);
  return {
    async add(scope, texts) {
      const salt = randomUUID();
      const printOf = (text: string): number[] =>
        wordsToHash(text)
          .map((word) => hashOf(word, salt))
          .sort((a, b) => a - b);
      const prints = texts.length > MAX_TEXTS ? 'everything' : texts.map(printOf);
      const record: ForgetRecord = { at: clock().toISOString(), salt, prints };
      await folderOf(scope).write(newKey(clock()), record);
      return forgetsOf([forgetOf(record)]);
    },
    async read() {
      const found = await Promise.all(MEMORY_SCOPES.map((scope) => folderOf(scope).all()));
      return forgetsOf(found.flat().map(([, record]) => forgetOf(record)));
    },
    async tidy() {
      for (const folder of MEMORY_SCOPES.map(folderOf)) {
        for (const [key, { at }] of await folder.all()) {
          if (clock().getTime() - Date.parse(at) > JOB_LIFETIME_MS) await folder.remove(key);
        }
      }
    },
  };
}

function forgetOf({ at, salt, prints }: ForgetRecord): Forget {
  return { at, hashes: prints === 'everything' ? undefined : prints, hash: (word) => hashOf(word, salt) };
}

function hashOf(word: string, salt: string): number {
  return createHash('sha256').update(`${salt}${word}`).digest().readUInt16BE();
}
