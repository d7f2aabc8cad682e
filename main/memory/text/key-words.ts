import { RESTATING_WORDS } from './lexicon.ts';
import { contentWords, wordSet } from './words.ts';

const GLUE = wordSet(RESTATING_WORDS);

/** The stems that carry a text's meaning, each once. */
export function keyWords(text: string): string[] {
  return [...new Set(contentWords(text))].filter((word) => !GLUE.has(word));
}

export function sharedWords(one: string, other: string): string[] {
  const words = new Set(keyWords(other));
  return keyWords(one).filter((word) => words.has(word));
}

/** Most of each is in the other. That shows a common subject, never that the two agree. */
export function sameSubject(one: string, other: string): boolean {
  return sharedWords(one, other).length * 2 > Math.max(keyWords(one).length, keyWords(other).length);
}
