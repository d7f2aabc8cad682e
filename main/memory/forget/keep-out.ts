import type { Clock } from '../../platform/clock.ts';
import { keyWords } from '../text/key-words.ts';
import { plainText } from '../text/words.ts';
import { indexWords } from './match.ts';

/** A text says what was forgotten if it shares this much of the shorter one's key words. */
const COVERED_SHARE = 0.5;
/** For this long, a model may still have a forgotten fact in a chat and repeat it. */
const RECENT_MS = 30 * 86_400_000;

/** What is left of one forget: when it was, and a way to recognise its texts without holding them. */
export interface Forget {
  at: string;
  /** For each text, the hashes of its key words. Absent if there were too many, or their secret is elsewhere: then it covers any text. */
  hashes?: number[][];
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

export function wordsToHash(text: string): string[] {
  const words = keyWords(text);
  return words.length > 0 ? words : [plainText(text)];
}

export function forgetsOf(all: readonly Forget[], clock: Clock): Forgets {
  const indexed = all.map((forget) => ({ ...forget, sharedWith: indexWords(forget.hashes ?? []) }));

  function largestShare(text: string): number {
    const words = wordsToHash(text);
    const shares = indexed.flatMap(({ hashes, hash, sharedWith }) => {
      if (!hashes) return 1;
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
        all.filter(({ at, hashes }) => hashes && clock().getTime() - Date.parse(at) <= RECENT_MS),
        clock,
      ),
    firstAt: all.map(({ at }) => at).sort()[0],
  };
}
