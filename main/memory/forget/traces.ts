import type { StoredMemory } from '../store/memory-store.ts';
import { inSlices } from '../store/pacing.ts';
import { looseText } from '../text/same-text.ts';
import { plainWords } from '../text/words.ts';

/** A shorter text, such as "tabs", turns up in sentences that have nothing to do with it. */
const MIN_BYTES = 10;
const QUOTED_SHARE = 0.6;

type Text = Pick<StoredMemory, 'content' | 'quote'>;

/** Recognises the words of erased memories in what else is stored. */
export interface Traces {
  isIn(text: string): boolean;
  /** The text with an ellipsis in the place of each. */
  strike(text: string): string;
  /** One sentence can be the source of two memories, and so stay behind as the other one's quote. */
  isInQuoteOf(other: Text): boolean;
}

export async function tracesOf(erased: readonly Text[]): Promise<Traces> {
  const telling: string[] = [];
  const quotes: string[] = [];
  const words: string[][] = [];
  await inSlices(erased, ({ content, quote = '' }) => {
    telling.push(...[looseText(content)].filter(isTelling));
    quotes.push(...[looseText(quote)].filter(isTelling));
    words.push([...new Set(plainWords(content))]);
  });
  const foundIn = (text: string): string[] => {
    const identity = looseText(text);
    return telling.filter((content) => identity.includes(content));
  };
  return {
    isIn: (text) => foundIn(text).length > 0,
    strike: (text) => foundIn(text).reduce((rest, content) => strikeOut(rest, content), text.normalize()),
    isInQuoteOf({ content, quote }) {
      if (!quote) return false;
      const identity = looseText(quote);
      if ([...telling, ...quotes].some((text) => identity.includes(text))) return true;
      const [own, quoted] = [new Set(plainWords(content)), new Set(plainWords(quote))];
      return words.some((all) => {
        const foreign = all.filter((word) => !own.has(word));
        return foreign.filter((word) => quoted.has(word)).length > foreign.length * QUOTED_SHARE;
      });
    },
  };
}

function isTelling(identity: string): boolean {
  return Buffer.byteLength(identity) >= MIN_BYTES;
}

/** Ignores case and spacing. A regular expression as long as a memory would overflow its compiler. */
function strikeOut(text: string, identity: string): string {
  const wanted = identity.replaceAll(' ', '').replaceAll('ς', 'σ');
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
