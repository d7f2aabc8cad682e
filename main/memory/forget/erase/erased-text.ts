// Recognises what is left of erased memories in the index, the history and other memories' quotes.
import { inSlices } from '../../../platform/pacing.ts';
import type { StoredMemory } from '../../store/memory-store.ts';
import { STOP_WORDS } from '../../text/lexicon.ts';
import { looseText } from '../../text/same-text.ts';
import { plainWords } from '../../text/words.ts';
import { indexWords } from '../word-index.ts';

/** A shorter text, such as "tabs", turns up in sentences that have nothing to do with it. */
const MIN_BYTES = 10;
/** A quote that holds more than this share of an erased memory's words is taken to tell it. */
const QUOTED_SHARE = 0.6;
const LONGEST_OPENING = 8;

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

/** A test for texts that contain any of the needles. It costs about the same for ten as for ten thousand. */
export function containsAnyOf(needles: readonly string[]): (text: string) => boolean {
  // Once no needle begins with another, only the last one that sorts before a text can be how it begins.
  const sorted: string[] = [];
  for (const needle of needles.toSorted()) if (!needle.startsWith(sorted.at(-1) ?? '\0')) sorted.push(needle);
  const shortest = sorted.reduce((least, { length }) => Math.min(least, length), LONGEST_OPENING);
  const openings = new Set(sorted.map((needle) => needle.slice(0, shortest)));

  const beginsWithNeedle = (text: string): boolean => {
    let [low, high] = [0, sorted.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((sorted[middle] ?? '') <= text) low = middle;
      else high = middle;
    }
    return text.startsWith(sorted[low] ?? '');
  };
  return (text) => {
    for (let at = 0; at + shortest <= text.length; at++) {
      if (openings.has(text.slice(at, at + shortest)) && beginsWithNeedle(text.slice(at))) return true;
    }
    return false;
  };
}
