import { RESTATING_WORDS } from './lexicon.ts';
import { contentWords, wordSet } from './words.ts';

const RESTATING = wordSet(RESTATING_WORDS);

/** The stems that carry a text's meaning, each once. */
export function keyWords(text: string): string[] {
  return [...new Set(contentWords(text))].filter((word) => !RESTATING.has(word));
}

export function sharedWords(one: string, other: string): string[] {
  const words = new Set(keyWords(other));
  return keyWords(one).filter((word) => words.has(word));
}

/** Most of each is in the other. That shows a common subject, never that the two agree. */
export function sameSubject(one: string, other: string): boolean {
  return sharedWords(one, other).length * 2 > Math.max(keyWords(one).length, keyWords(other).length);
}

export const COMPARED_LENGTH = 4_000;
/** Two facts that share nothing but these are not about the same thing. */
const ADVISING = wordSet('use prefer always never user instead 使用');

/** For comparing stored memories. Unlike `keyWords` it keeps "code" or "team", which one can be about. */
export function topicWords(content: string): Set<string> {
  return new Set(contentWords(content.slice(0, COMPARED_LENGTH)).filter((word) => !ADVISING.has(word)));
}

/** Dice's coefficient: 0 with no word in common, 1 with all. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}
