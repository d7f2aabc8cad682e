import { inSlices } from '../../platform/pacing.ts';
import type { StoredMemory } from '../store/memory-store.ts';
import { STOP_WORDS } from '../text/lexicon.ts';
import { looseText } from '../text/same-text.ts';
import { plainWords } from '../text/words.ts';
import { containsAnyOf, indexWords } from './match.ts';

/** A shorter text, such as "tabs", turns up in sentences that have nothing to do with it. */
const MIN_BYTES = 10;
const QUOTED_SHARE = 0.6;

type Text = Pick<StoredMemory, 'content' | 'quote'>;

/** Recognises the words of erased memories in what else is stored. */
export interface ErasedText {
  isIn(text: string): boolean;
  /** The text with an ellipsis in the place of each. */
  strike(text: string): string;
  /** One sentence can be the source of two memories, and so stay behind as the other one's quote. */
  isInQuoteOf(other: Text): boolean;
}

export async function erasedTextOf(erased: readonly Text[]): Promise<ErasedText> {
  const contents: string[] = [];
  const quotes: string[] = [];
  const words: string[][] = [];
  await inSlices(erased, ({ content, quote = '' }) => {
    contents.push(...[looseText(content)].filter(isDistinctive));
    quotes.push(...[looseText(quote)].filter(isDistinctive));
    words.push([...new Set(plainWords(content))].filter((word) => !STOP_WORDS.has(word)));
  });
  const [holdsContent, holdsQuote] = [containsAnyOf(contents), containsAnyOf(quotes)];
  const sharedWith = indexWords(words);
  return {
    isIn: (text) => holdsContent(looseText(text)),
    strike(text) {
      const loose = looseText(text);
      return contents.filter((content) => loose.includes(content)).reduce(strikeOut, text.normalize());
    },
    isInQuoteOf({ content, quote }) {
      if (!quote) return false;
      if (holdsContent(looseText(quote)) || holdsQuote(looseText(quote))) return true;
      // Words that the other memory says itself are no sign of the erased one.
      const own = new Set(plainWords(content));
      const extra = new Set(plainWords(quote).filter((word) => !own.has(word)));
      return [...sharedWith(extra)].some(
        ([all, shared]) => shared > all.filter((word) => !own.has(word)).length * QUOTED_SHARE,
      );
    },
  };
}

function isDistinctive(text: string): boolean {
  return Buffer.byteLength(text) >= MIN_BYTES;
}

/** Ignores case and spacing. A regular expression as long as a memory would overflow its compiler. */
function strikeOut(text: string, erased: string): string {
  const wanted = erased.replaceAll(' ', '').replaceAll('ς', 'σ');
  const places: number[] = [];
  let squeezed = '';
  for (const { 0: character, index } of text.matchAll(/\S/gu)) {
    squeezed += character.toLowerCase().replace('ς', 'σ');
    while (places.length < squeezed.length) places.push(index);
  }
  let [kept, from] = ['', 0];
  for (let at = squeezed.indexOf(wanted); at >= 0; at = squeezed.indexOf(wanted, at + wanted.length)) {
    const last = places[at + wanted.length - 1] ?? 0;
    kept += `${text.slice(from, places[at])}…`;
    from = last + ((text.codePointAt(last) ?? 0) > 0xffff ? 2 : 1);
  }
  return kept + text.slice(from);
}
