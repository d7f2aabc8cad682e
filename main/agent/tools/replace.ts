// Changing text while leaving its line endings as they are. Models only ever see and write `\n`.
import { TacitError } from '../../../shared/errors.ts';
import { withUnixLines } from '../text-file.ts';
import { withoutNumbers } from './lines.ts';

/** Replaces the one exact occurrence. Every byte outside it stays, even in a file of mixed line endings. */
export function replaceOnce(text: string, oldText: string, newText: string): string {
  const plain = withUnixLines(text);
  const wanted = withUnixLines(oldText);
  const start = plain.indexOf(wanted);
  if (start < 0) throw notFound(plain, wanted);
  const again = plain.indexOf(wanted, start + 1);
  if (again >= 0) {
    const lines = [start, again].map((at) => plain.slice(0, at).split('\n').length);
    throw new TacitError(
      'conflict',
      `old_text occurs more than once, first on lines ${lines.join(' and ')}. Add the lines around it to make it unique, or set replace_all.`,
    );
  }

  const from = offsetIn(text, start);
  const to = offsetIn(text, start + wanted.length);
  const lineEnd = text.indexOf('\n', to);
  const nearby = lineEnd < 0 ? text : text.slice(Math.max(0, Math.min(from, lineEnd - 1)), lineEnd + 1);
  return text.slice(0, from) + withLinesOf(nearby, withUnixLines(newText)) + text.slice(to);
}

/** Replaces every occurrence, from the left. What was put in is not searched again. */
export function replaceEvery(text: string, oldText: string, newText: string): string {
  const wanted = withUnixLines(oldText);
  const plain = withUnixLines(text);
  if (!plain.includes(wanted)) throw notFound(plain, wanted);
  const pattern = wanted.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\n', '\\r?\\n');
  const replacement = withLinesOf(text, withUnixLines(newText));
  return text.replace(new RegExp(pattern, 'g'), (match) => withLinesOf(match, replacement));
}

/** Gives `text` the line ending that most lines of `model` have. */
export function withLinesOf(model: string, text: string): string {
  const all = model.split('\n').length - 1;
  if (all === 0) return text;
  const windows = model.split('\r\n').length - 1;
  return withUnixLines(text).replaceAll('\n', windows * 2 > all ? '\r\n' : '\n');
}

/** Where a position in the text with Unix lines falls in the text as it is. */
function offsetIn(text: string, position: number): number {
  let offset = position;
  for (let at = text.indexOf('\r\n'); at >= 0 && at < offset; at = text.indexOf('\r\n', at + 2)) offset++;
  return offset;
}

function notFound(text: string, wanted: string): TacitError {
  return new TacitError('not-found', `old_text was not found. ${hintFor(text, wanted)}`);
}

function hintFor(text: string, wanted: string): string {
  const bare = withoutNumbers(wanted);
  if (bare && text.includes(bare)) return 'Leave out the line numbers: they are not part of the file.';
  const squeeze = (spaced: string): string => spaced.replace(/\s+/g, '');
  return squeeze(wanted) && squeeze(text).includes(squeeze(wanted))
    ? 'The file has it with other spaces, tabs or line breaks. Copy it exactly.'
    : 'Read the file, and copy the text exactly.';
}
