const INLINE_CODE = '`[^`\\n]{1,300}`';
const QUOTATION = '"[^"\\n]{1,300}"(?<![.!?]")|“[^”\\n]{1,300}”(?<![.!?。]”)';
const LATIN_END = String.raw`(?<![.!?])[.!?]+["'”’)\]]{0,3}(?=\s|$)`;
const CHINESE_END = '[。！？]+[”’」）]{0,3}|(?<=\\p{Script=Han})[!?]+';
/** Code and quotations are matched only so that the marks inside them are passed over. */
const BOUNDARY = new RegExp(`${INLINE_CODE}|${QUOTATION}|(?<end>${LATIN_END}|${CHINESE_END}|\\n)`, 'gu');

const ABBREVIATION = /(?:\b(?:e\.?g|i\.?e|vs|cf|approx|incl|esp|mrs?|ms|dr|a\.k\.a)|\s)\.$/i;
const LIST_NUMBER = /^\s*\d{1,3}\.$/;

/** Each sentence is a verbatim, trimmed piece of the text. A line break ends one too. */
export function sentencesOf(text: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const match of text.matchAll(BOUNDARY)) {
    if (!match.groups?.end) continue;
    const end = match.index + match[0].length;
    if (/\.$|\.\.\)$/.test(match[0]) && goesOn(text, start, end)) continue;
    sentences.push(text.slice(start, end).trim());
    start = end;
  }
  sentences.push(text.slice(start).trim());
  return sentences.filter(Boolean);
}

/** Whether the full stop before `end` leaves the sentence open. */
function goesOn(text: string, start: number, end: number): boolean {
  const tail = text.slice(Math.max(start, end - 12), end);
  if (ABBREVIATION.test(tail) || (end - start < 12 && LIST_NUMBER.test(tail))) return true;
  return /etc\.$|\.\.\)?$/.test(tail) && /^ (?![A-Z][a-z])\S/.test(text.slice(end, end + 3));
}
