import { crc32 } from 'node:zlib';
import { withoutFinalPunctuation } from '../text/same-text.ts';
import { plainWords } from '../text/words.ts';

const SUMMARY_LENGTH = 150;
const TITLE_LENGTH = 60;

/** CRC-32 of the UTF-8 text. It shows a change; it is not meant to resist forgery. */
export function checksum(text: string): string {
  const sum = crc32(text);
  // In halves, because V8 takes many times longer to print a number past 31 bits.
  return (0x10000 + (sum >>> 16)).toString(16).slice(1) + (0x10000 + (sum & 0xffff)).toString(16).slice(1);
}

export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]{2,}|(?! )[\s\p{Cc}]/gu, ' ').trim();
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
  const words = new Set(plainWords(content));
  return earlier && plainWords(earlier).every((word) => words.has(word)) ? earlier : titleOf(content);
}

/** Whether a label has a word that the earlier text had and the present one has not. */
export function holdsLostWord(label: string, earlier: string, present: string): boolean {
  const [was, is] = [new Set(plainWords(earlier)), new Set(plainWords(present))];
  return plainWords(label).some((word) => was.has(word) && !is.has(word));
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
