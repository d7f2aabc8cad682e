import { crc32 } from 'node:zlib';

const SUMMARY_LENGTH = 150;
const TITLE_LENGTH = 60;
const FINAL_PUNCTUATION = ' .!?,;:…。！？，；：、';
const UNSPACED = '\\u3040-\\u30ff\\u3400-\\u9fff';
const SPACE_BESIDE_UNSPACED = new RegExp(` (?=[${UNSPACED}])|(?<=[${UNSPACED}]) `, 'g');
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');

/** CRC-32 of the UTF-8 text. It shows a change; it is not meant to resist forgery. */
export function checksum(text: string): string {
  const sum = crc32(text);
  // In halves, because V8 takes many times longer to print a number past 31 bits.
  return (0x10000 + (sum >>> 16)).toString(16).slice(1) + (0x10000 + (sum & 0xffff)).toString(16).slice(1);
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]{2,}|(?! )[\s\p{Cc}]/gu, ' ').trim();
}

/** Equal for texts that differ only in case, spacing and final punctuation. */
export function identityOf(content: string): string {
  const spaced = content.normalize().toLowerCase().replace(/\s+/g, ' ').trim();
  return withoutFinalPunctuation(spaced.replace(SPACE_BESIDE_UNSPACED, '')) || spaced;
}

export function summaryOf(content: string): string {
  return shorten(oneLine(opening(content)), SUMMARY_LENGTH, '…');
}

export function titleOf(content: string): string {
  const start = opening(content);
  const end = start.search(/\n|[.!?]\s|[。！？]/);
  const firstSentence = end < 0 ? start : start.slice(0, end);
  return shorten(oneLine(firstSentence), TITLE_LENGTH, '') || 'Untitled';
}

export function labelsOf(content: string): { title: string; summary: string } {
  return { title: titleOf(content), summary: summaryOf(content) };
}

/** A title outlives a change of text only while the text still says all that it says. */
export function titleFor(content: string, earlier: string | undefined): string {
  const words = new Set(wordsOf(content));
  return earlier && wordsOf(earlier).every((word) => words.has(word)) ? earlier : titleOf(content);
}

/** Whether a label has a word that the earlier text had and the present one has not. */
export function holdsLostWord(label: string, earlier: string, present: string): boolean {
  const [was, is] = [new Set(wordsOf(earlier)), new Set(wordsOf(present))];
  return wordsOf(label).some((word) => was.has(word) && !is.has(word));
}

/** In lower case. Chinese and Japanese count a character as a word. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORD) ?? [];
}

function withoutFinalPunctuation(text: string): string {
  let end = text.length;
  while (end > 0 && FINAL_PUNCTUATION.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

/** Cuts between words where there are any, and never inside a character. */
function shorten(line: string, length: number, ellipsis: string): string {
  if (line.length <= length) return withoutFinalPunctuation(line) || line;
  const space = line.lastIndexOf(' ', length);
  const cut = line.slice(0, space > length / 2 ? space : length).replace(/[\ud800-\udbff]$/, '');
  return withoutFinalPunctuation(cut) + ellipsis;
}

function opening(content: string): string {
  return content.slice(0, SUMMARY_LENGTH * 4).replace(/^#{1,6} +/, '');
}
