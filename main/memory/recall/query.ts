import { SMALL_TALK } from './stop-words.ts';
import { contentWords } from './words.ts';

const SMALL_TALK_WORDS: ReadonlySet<string> = new Set(contentWords(SMALL_TALK));
const KEPT_AT_EACH_END = 600;

/** The request in a long message is at its start or its end; what lies between was pasted. */
export function gistOf(message: string): string {
  if (message.length <= 2 * KEPT_AT_EACH_END) return message;
  return `${message.slice(0, KEPT_AT_EACH_END)}\n${message.slice(-KEPT_AT_EACH_END)}`;
}

/** True of "thanks" and "ok, go ahead". A bare "go" or "help" is more likely a search. */
export function isSmallTalk(message: string): boolean {
  const gist = gistOf(message);
  return contentWords(gist).every((word) => SMALL_TALK_WORDS.has(word)) && !/^\s*(go|help)\s*$/i.test(gist);
}

/** Each word to search for, with its weight. */
export function queryWords(message: string): Map<string, number> {
  return new Map(contentWords(gistOf(message)).map((word) => [word, 1]));
}
