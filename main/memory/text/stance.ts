import { NEGATION } from './cues.ts';
import { sentencesOf } from './sentences.ts';
import { contentWords } from './words.ts';

/** What follows these was turned down or left behind: "Vitest instead of Jest", "moved away from Heroku". */
const REJECTS =
  /\b(?:instead of|rather than|in place of|other than|(?:away|apart|aside) from|(?:mov|migrat|switch)ed (?:off|from)|(?<!\b(?:is|are|be) )used to|(?<=\bprefer\b.{1,80})(?:over|to(?= \S+$))|replac(?:ed|es)|dropped|except|without)\b|(?<=[,;–—]|\bbut|\band) not\b|而不是|而非|代替|取代/i;
const CLAUSE_END = /(?<=[,;，；])(?! not\b)|\n(?=\s*[-*+\d#])|\s(?=(?:but(?! not)|because|so)\b)/i;

interface Stance {
  affirmed: Set<string>;
  /** After "never", "not" and the like. */
  denied: Set<string>;
  /** After "instead of" and the like. */
  rejected: Set<string>;
}

/** Sorts a text's words by whether it is for or against them. */
export function stanceOf(text: string): Stance {
  const stance: Stance = { affirmed: new Set(), denied: new Set(), rejected: new Set() };
  for (const clause of sentencesOf(text.replace(/[:：][*_]*\s*\n\s*(?:[-*+] )?/g, ' ')).flatMap((one) =>
    one.split(CLAUSE_END),
  )) {
    const [kept, rejected] = cutAt(clause, REJECTS);
    const [affirmed, denied] = cutAt(kept, NEGATION);
    for (const word of contentWords(affirmed)) stance.affirmed.add(word);
    for (const word of contentWords(denied)) stance.denied.add(word);
    for (const word of contentWords(rejected)) stance.rejected.add(word);
  }
  return stance;
}

function cutAt(text: string, cue: RegExp): [before: string, after: string] {
  const found = cue.exec(text);
  return found ? [text.slice(0, found.index), text.slice(found.index + found[0].length)] : [text, ''];
}
