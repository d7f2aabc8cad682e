import { LIGHT_WORDS, SMALL_TALK, SMALL_TALK_IN_PHRASES } from '../text/lexicon.ts';
import { runsOf, spellingsOf, wordOf, wordSet, wordsOfRun } from '../text/words.ts';
import { topicsOf } from './keyword/topics.ts';

const FILLERS = wordSet(SMALL_TALK);
const FILLERS_IN_PHRASES = wordSet(SMALL_TALK_IN_PHRASES);
const LIGHT = wordSet(LIGHT_WORDS);
const KEPT_AT_EACH_END = 600;

/** The request in a long message is at its start or its end; what lies between was pasted. */
export function startAndEndOf(message: string): string {
  if (message.length <= 2 * KEPT_AT_EACH_END) return message;
  return `${message.slice(0, KEPT_AT_EACH_END)}\n${message.slice(-KEPT_AT_EACH_END)}`;
}

/** True of "thanks" and "ok, go ahead". */
export function isSmallTalk(message: string): boolean {
  const runs = runsOf(startAndEndOf(message));
  const isFiller = (word: string): boolean =>
    FILLERS.has(word) || (runs.length > 1 && FILLERS_IN_PHRASES.has(word));
  return runs.every((run) => wordsOfRun(run).every(isFiller));
}

export interface Query {
  /** A memory has to match one of these, or a topic. */
  words: string[];
  lightWords: string[];
  topics: string[];
}

export function parseQuery(message: string): Query {
  const spellings = runsOf(startAndEndOf(message)).flatMap(spellingsOf);
  const all = [...new Set(spellings.flatMap((spelling) => wordOf(spelling) ?? []))];
  const words = all.filter((word) => !LIGHT.has(word));
  // A query of one word is not widened to its topics: the user expects that very word in each result.
  const isLookUp = spellings.length < 2;
  const topics = isLookUp ? [] : [...new Set(spellings.flatMap((spelling) => topicsOf(spelling, 'message')))];
  if (words.length === 0) return { words: all, lightWords: [], topics };
  return { words, lightWords: all.filter((word) => LIGHT.has(word)), topics };
}
