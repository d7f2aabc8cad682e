import { plainApostrophes } from '../../text/patterns.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { plainWords } from '../../text/words.ts';
import { isSlipOf } from './spellings.ts';

export const MAX_QUOTE_LENGTH = 500;
/** Less than this is found in any message, unless it is a whole sentence, such as "Yes." */
const MIN_QUOTE_LENGTH = 3;
/** Models mend typos and skip words as they copy. This much of a quote must stand in the message, in phrases. */
const MIN_SHARE = 0.7;

const wordsOf = (text: string): string[] => plainWords(plainApostrophes(text).replaceAll("'", ''));
const matches = (one = '', other = ''): boolean => one !== '' && (one === other || isSlipOf(one, other));

/** The typed sentences that a quote runs through, and the user's own words for it. None if it is not there. */
export function findQuote(quote: string, typed: string): { sources: string[]; quote: string } {
  const wanted = wordsOf(quote).slice(0, MAX_QUOTE_LENGTH);
  const sentences = sentencesOf(typed).map((text) => ({ text, words: wordsOf(text) }));
  const whole = sentences.find(({ words }) => words.length > 0 && words.join() === wanted.join());
  if (whole) return { sources: [whole.text], quote };

  const words = sentences.flatMap(({ text, words }) => words.map((word) => ({ word, text })));
  const found: typeof words = [];
  for (let from = 0; from < wanted.length; ) {
    let phrase: typeof words = [];
    for (const start of words.keys()) {
      let length = 0;
      while (matches(wanted[from + length], words[start + length]?.word)) length++;
      if (length > phrase.length) phrase = words.slice(start, start + length);
    }
    // A single word matches by chance, unless it opens the quote or is in the sentence of the match before.
    if (phrase.length > 1 || from === 0 || phrase[0]?.text === found.at(-1)?.text) found.push(...phrase);
    from += Math.max(1, phrase.length);
  }
  const foundText = found.map(({ word }) => word).join(' ');
  const isThere = found.length >= wanted.length * MIN_SHARE && foundText.length >= MIN_QUOTE_LENGTH;
  const sources = isThere ? [...new Set(found.map(({ text }) => text))] : [];
  return { sources, quote: foundText === wanted.join(' ') ? quote : sources.join(' ') };
}
