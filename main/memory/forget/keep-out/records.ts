// The records in `.tacit/forgotten/`. They hold hashes keyed by a secret that is kept outside every memory
// directory, so a copy of the directory tells nobody what was forgotten.
import { createHash, createHmac, randomBytes, randomUUID } from 'node:crypto';
import * as z from 'zod';
import { MEMORY_SCOPES, type MemoryScope } from '../../../../shared/memory.ts';
import type { Clock } from '../../../platform/clock.ts';
import { readIfPresent, writeAtomic } from '../../../platform/files.ts';
import { withLock } from '../../../platform/lock.ts';
import { newKey, openRecords, type Records } from '../../extraction/records.ts';
import { FORGOTTEN_FOLDER } from '../../store/collection.ts';
import type { Collections } from '../../store/scopes.ts';
import { keyWords } from '../../text/key-words.ts';
import { plainText } from '../../text/words.ts';
import { indexWords } from '../word-index.ts';

/** A text says what was forgotten if it shares this much of the shorter one's key words. */
const COVERED_SHARE = 0.5;
/** For this long, a model may still have a forgotten fact in a chat and repeat it. */
const RECENT_MS = 30 * 86_400_000;

const recordSchema = z.object({
  at: z.iso.datetime(),
  salt: z.string(),
  /** For each text, the hash of each key word, sorted. The first release wrote "everything" for over 200 texts. */
  prints: z.array(z.array(z.int())).or(z.literal('everything')),
  /** Tells which secret keyed the hashes. The first release used none. */
  secretId: z.string().optional(),
  /** The words are not known, so what was keyed is the first release's hash of each. */
  migrated: z.boolean().optional(),
});
type ForgetRecord = z.infer<typeof recordSchema>;

/** What is left of one forget: when it was, and a way to recognise its texts without holding them. */
interface Forget {
  at: string;
  /** Which of its texts hold these hashes. Absent if it has none, or their secret is elsewhere: then it covers any text. */
  sharedWith?(hashes: Iterable<number>): Map<number[], number>;
  hash(word: string): number;
}

/** Answers whether forgets cover a text. Whatever could bring a forgotten text back asks this. */
export interface Forgets {
  /** Whether the text says what was forgotten, also in other words. */
  covers(text: string): boolean;
  /** Whether it shares any key word with what was forgotten. */
  touches(text: string): boolean;
  /** Those made after something was said. What the user says after a forget counts again. */
  after(saidAt: string): Forgets;
  /** The recent ones that can tell their own texts from others. They apply to a model's words, whenever said. */
  recent(): Forgets;
  /** When the first of them was made. Undefined if there is none. */
  firstAt: string | undefined;
}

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
      const record = keyed({ at: clock().toISOString(), salt: randomUUID() }, texts.map(wordsToHash), secret);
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
    sharedWith: prints === 'everything' || secretId !== idOf(secret) ? undefined : indexWords(prints),
    hash: (word) => keyedHash(secret, `${salt}${migrated ? unkeyedHash(word) : word}`),
  };
}

function idOf(secret: string): string {
  return keyedHash(secret, 'id').toString(16);
}

function keyedHash(secret: string, text: string): number {
  return createHmac('sha256', secret).update(text).digest().readUInt32BE();
}

function wordsToHash(text: string): string[] {
  const words = keyWords(text);
  return words.length > 0 ? words : [plainText(text)];
}

function forgetsOf(all: readonly Forget[], clock: Clock): Forgets {
  function largestShare(text: string): number {
    const words = wordsToHash(text);
    const shares = all.flatMap(({ hash, sharedWith }) => {
      if (!sharedWith) return 1;
      const own = new Set(words.map(hash));
      return [...sharedWith(own)].map(([other, shared]) => shared / Math.min(other.length, own.size));
    });
    return shares.reduce((most, share) => Math.max(most, share), 0);
  }

  function after(saidAt: string): Forgets {
    const now = clock().toISOString();
    // A forget dated in the future was made by a clock that ran ahead, and says nothing about a time that is right.
    return forgetsOf(
      all.filter(({ at }) => at > saidAt && (at <= now || saidAt > now)),
      clock,
    );
  }

  return {
    covers: (text) => largestShare(text) >= COVERED_SHARE,
    touches: (text) => largestShare(text) > 0,
    after,
    recent: () =>
      forgetsOf(
        all.filter(({ at, sharedWith }) => sharedWith && clock().getTime() - Date.parse(at) <= RECENT_MS),
        clock,
      ),
    firstAt: all.map(({ at }) => at).sort()[0],
  };
}
