// The records in `.tacit/forgotten/`. They hold hashes keyed by a secret that is kept outside every memory
// directory, so a copy of the directory tells nobody what was forgotten.
import { createHash, createHmac, randomBytes, randomUUID } from 'node:crypto';
import * as z from 'zod';
import { MEMORY_SCOPES, type MemoryScope } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { readIfPresent, writeAtomic } from '../../platform/files.ts';
import { withLock } from '../../platform/lock.ts';
import { newKey, openRecords, type Records } from '../extraction/records.ts';
import { FORGOTTEN_FOLDER } from '../store/collection.ts';
import type { Collections } from '../store/scopes.ts';
import { type Forget, type Forgets, forgetsOf, wordsToHash } from './keep-out.ts';

/** Past this many texts, a forget covers everything that was said before it. */
const MAX_TEXTS = 200;

const recordSchema = z.object({
  at: z.iso.datetime(),
  salt: z.string(),
  /** For each text, the hash of each key word, sorted. */
  prints: z.array(z.array(z.int())).or(z.literal('everything')),
  /** Tells which secret keyed the hashes. The first release used none. */
  secretId: z.string().optional(),
  /** The words are not known, so what was keyed is the first release's hash of each. */
  migrated: z.boolean().optional(),
});
type ForgetRecord = z.infer<typeof recordSchema>;

/** Those of personal memories are in the personal store, where every project sees them. */
export interface ForgetRecords {
  /** Resolves to that one forget, and to a way to take it back. */
  add(scope: MemoryScope, texts: readonly string[]): Promise<{ forget: Forgets; remove(): Promise<void> }>;
  /** Also keys, on disk, any record that the first release left. */
  read(): Promise<Forgets>;
  /** Hashes a word with the same secret, for other records that must not give their words away. */
  keyedHash(): Promise<(word: string) => string>;
}

/** Without `secretFile`, and for a store that has no files, the secret lasts as long as the process. */
export function openForgetRecords(
  collections: Collections,
  clock: Clock,
  secretFile?: string,
): ForgetRecords {
  const ownSecret = randomBytes(32).toString('hex');
  const folderOf = (scope: MemoryScope): Records<ForgetRecord> =>
    openRecords(collections[scope].state, FORGOTTEN_FOLDER, recordSchema);
  // A forget must not fail for want of the file. Other processes then take its record to cover all that came before.
  const secretOf = async (scope: MemoryScope): Promise<string> =>
    secretFile && collections[scope].dir ? readOrMakeSecret(secretFile).catch(() => ownSecret) : ownSecret;

  async function readScope(scope: MemoryScope): Promise<Forget[]> {
    const found = await folderOf(scope).all();
    if (found.length === 0) return [];
    const secret = await secretOf(scope);
    const forgets: Forget[] = [];
    for (const [key, stored] of found) {
      const record = stored.secretId ? stored : { ...keyed(stored, stored.prints, secret), migrated: true };
      // A store that cannot be written to is still read, and migrated another time.
      if (record !== stored && secret !== ownSecret)
        await folderOf(scope)
          .write(key, record)
          .catch(() => undefined);
      forgets.push(forgetOf(record, secret));
    }
    return forgets;
  }

  return {
    async add(scope, texts) {
      const [secret, key] = [await secretOf(scope), newKey(clock())];
      const words = texts.length > MAX_TEXTS ? 'everything' : texts.map(wordsToHash);
      const record = keyed({ at: clock().toISOString(), salt: randomUUID() }, words, secret);
      await folderOf(scope).write(key, record);
      return {
        forget: forgetsOf([forgetOf(record, secret)], clock),
        remove: () => folderOf(scope).remove(key),
      };
    },
    async keyedHash() {
      const secret = await secretOf('project');
      return (word) => keyedHash(secret, word).toString(36);
    },
    async read() {
      const forgets: Forget[] = [];
      for (const scope of MEMORY_SCOPES) forgets.push(...(await readScope(scope)));
      return forgetsOf(forgets, clock);
    },
  };
}

async function readOrMakeSecret(file: string): Promise<string> {
  const read = async (): Promise<string | undefined> => (await readIfPresent(file))?.toString('utf8').trim();
  const make = async (): Promise<string> => {
    const secret = randomBytes(32).toString('hex');
    await writeAtomic(file, `${secret}\n`);
    return secret;
  };
  return (await read()) || withLock(`${file}.lock`, async () => (await read()) || make());
}

function keyed(
  { at, salt }: Pick<ForgetRecord, 'at' | 'salt'>,
  texts: (string | number)[][] | 'everything',
  secret: string,
): ForgetRecord {
  const printOf = (words: (string | number)[]): number[] =>
    words.map((word) => keyedHash(secret, `${salt}${word}`)).sort((a, b) => a - b);
  return { at, salt, secretId: idOf(secret), prints: texts === 'everything' ? texts : texts.map(printOf) };
}

function forgetOf({ at, salt, prints, secretId, migrated }: ForgetRecord, secret: string): Forget {
  const unkeyedHash = (word: string): number =>
    createHash('sha256').update(`${salt}${word}`).digest().readUInt16BE();
  return {
    at,
    hashes: prints === 'everything' || secretId !== idOf(secret) ? undefined : prints,
    hash: (word) => keyedHash(secret, `${salt}${migrated ? unkeyedHash(word) : word}`),
  };
}

function idOf(secret: string): string {
  return keyedHash(secret, 'id').toString(16);
}

function keyedHash(secret: string, text: string): number {
  return createHmac('sha256', secret).update(text).digest().readUInt32BE();
}
