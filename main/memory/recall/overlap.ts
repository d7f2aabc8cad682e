import { contentWords, wordSet } from '../text/words.ts';

/** Half the words in common: "We deploy from staging" and "We deploy from release now". */
export const RESEMBLING_OVERLAP = 0.5;
export const COMPARED_LENGTH = 4_000;
/** Two facts that share nothing but these are not about the same thing. */
const FRAME_WORDS = wordSet('use prefer always never user instead 使用');

export function topicWords(content: string): Set<string> {
  return new Set(contentWords(content.slice(0, COMPARED_LENGTH)).filter((word) => !FRAME_WORDS.has(word)));
}

/** Dice's coefficient: 0 with no word in common, 1 with all. */
export function overlap(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return shared === 0 ? 0 : (2 * shared) / (a.size + b.size);
}
