// Long text as the model is given it: by lines, and in pages.
import { TacitError } from '../../../shared/errors.ts';
import { linesThatFit, shorten } from '../clip.ts';

const FOOTER_TOKENS = 30;
const LINE_PIECE = /[^\n]{1,3000}/gu;

/** A number and a tab before each line, as `cat -n` has it but without the padding, which costs tokens. */
export function numbered(text: string): string {
  return linesOf(text)
    .map((line, at) => `${at + 1}\t${line}`)
    .join('\n');
}

export function withoutNumbers(text: string): string {
  return text.replace(/^ *\d+\t/gm, '');
}

/** A page ends between lines, so without this the middle of minified JSON could never be read. */
export function withShortLines(text: string): string {
  return text
    .split('\n')
    .flatMap((line) => line.match(LINE_PIECE) ?? '')
    .join('\n');
}

/** The lines from `offset` on that fit, and a note of where to read on unless that is all of them. */
export function pageOf(text: string, range: { offset?: number; limit?: number; tokens: number }): string {
  const lines = linesOf(text);
  const first = range.offset || 1;
  const wanted = lines.slice(first - 1, range.limit ? first - 1 + range.limit : undefined);
  if (wanted[0] === undefined)
    throw new TacitError(
      'invalid-argument',
      `offset ${first} is past the end: there are ${lines.length} lines.`,
    );

  const room = range.tokens - FOOTER_TOKENS;
  const fitting = linesThatFit(wanted, room);
  if (fitting.length === lines.length) return text;
  const shown = fitting.length > 0 ? fitting : [shorten(wanted[0], room)];
  const last = first - 1 + shown.length;
  const next = last < lines.length ? ` Read on with offset ${last + 1}.` : '';
  return `${shown.join('\n')}\n[Lines ${first} to ${last} of ${lines.length}.${next}]`;
}

export function linesOf(text: string): string[] {
  return text.replace(/\n$/, '').split('\n');
}
