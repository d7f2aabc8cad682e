// Cuts a Markdown document into notes that make sense alone.
import type { MarkedToken, Tokens } from 'marked';
import { MAX_MEMORY_LENGTH } from '../../../../shared/memory.ts';
import { rowText } from '../../store/files/index-blocks.ts';
import {
  introducesList,
  isExplanation,
  isLabel,
  isUnmarkedTitle,
  isWrapped,
  namesNothing,
  unwrapped,
} from '../../text/prose.ts';
import { type Block, blocksOf, numbered, withoutComments } from './blocks.ts';

export interface Note {
  text: string;
  line: number;
  /** The headings above it, the outermost first. */
  headings: string[];
  /** What introduces it, such as "Never do any of these:". */
  leadIns: string[];
  isListItem: boolean;
}

type Context = Pick<Note, 'headings' | 'leadIns'>;
/** `escape` is what the lexer leaves of text that is nested past its limit. */
type Prose = Tokens.Paragraph | Tokens.Text | Tokens.Escape;

/** Leaves room for the headings and lead-ins that go in front. */
const LONGEST_WHOLE = MAX_MEMORY_LENGTH - 500;
/** A longer one is stored once as well, and only its last sentence is repeated before each item. */
const LONGEST_LEAD_IN = 200;
const CHECKBOX = /^\[[ xX]\]\s+/;
/** Such as a lone `<details>`, `@AGENTS.md` or a row of dashes. */
const SAYS_NOTHING = /^(?:<\/?[\w-]+>|@\S+|[^\p{L}\p{N}]*)$/u;

export function notesOf(lines: readonly string[]): Generator<Note> {
  return notesIn(blocksOf(lines), { headings: [], leadIns: [] }, true);
}

function* notesIn(blocks: Iterable<Block>, outer: Context, isWholeFile = false): Generator<Note> {
  let openHeadings: Tokens.Heading[] = [];
  let leadIns = outer.leadIns;
  let fileIsWrapped = false;
  let previous: Block | undefined;
  /** The last paragraph, held back until the next block shows whether it introduces that. */
  let held: Note | undefined;

  for (const { token, line } of blocks) {
    const headings = [...outer.headings, ...openHeadings.map(({ text }) => withoutComments(text))];
    const isFence = token.type === 'code' && token.codeBlockStyle !== 'indented';
    if (held && (isFence || (isProse(token) && isExplanation(token.text)))) {
      held.text += `${isFence ? '\n' : '\n\n'}${blockText(token)}`;
      continue;
    }
    if (held && introduces(held.text, token)) {
      const leadIn =
        held.text.length > LONGEST_LEAD_IN ? held.text.split(/(?<=[.!?。])\s/).at(-1) : held.text;
      if (leadIn !== held.text) yield held;
      leadIns = [...held.leadIns, leadIn ?? ''];
    } else if (held || token.type !== 'list') {
      // Only a list that blank lines or a change of bullet cut in two stays under the same lead-in.
      if (held) yield held;
      leadIns = outer.leadIns;
    }
    held = undefined;

    const context = { headings, leadIns };
    if (token.type === 'heading') {
      if (token.depth <= (openHeadings.at(-1)?.depth ?? 0)) yield* headingAsNote(previous, openHeadings);
      openHeadings = [...openHeadings.filter(({ depth }) => depth < token.depth), token];
    } else if (isProse(token)) {
      const lines = linesIn(token.text);
      if (isWholeFile && !previous && isUnmarkedTitle(lines[0] ?? '')) lines.shift();
      const wrapped = isWrapped(lines, fileIsWrapped);
      fileIsWrapped ||= wrapped;
      const notes = notesInLines(wrapped ? [unwrapped(lines)] : lines, line, context);
      held = notes.pop();
      yield* notes;
    } else if (isFence) held = { ...context, text: blockText(token), line, isListItem: false };
    else yield* notesInContainer({ token, line }, context);
    previous = { token, line };
  }
  if (held) yield held;
  yield* headingAsNote(previous, openHeadings);
}

function introduces(paragraph: string, next: MarkedToken): boolean {
  if (next.type === 'heading' || next.type === 'hr' || paragraph.includes('\n')) return false;
  return isLabel(paragraph) || ((next.type === 'list' || next.type === 'table') && introducesList(paragraph));
}

/** One note a line. A label among them introduces the lines below it. */
function notesInLines(lines: string[], firstLine: number, context: Context): Note[] {
  const notes: Note[] = [];
  let label: string[] = [];
  for (const [at, text] of lines.entries()) {
    const last = notes.at(-1);
    if (last && isExplanation(text)) last.text += `\n${text}`;
    else if (isLabel(text) && at < lines.length - 1)
      label = isLabel(lines[at - 1] ?? '') ? [...label.slice(-1), text] : [text];
    else {
      const leadIns = [...context.leadIns, ...(isLabel(text) ? [] : label)];
      notes.push({ ...context, leadIns, text, line: firstLine + at, isListItem: false });
    }
  }
  return notes;
}

/** A heading with nothing below it may be the note itself. A word or two only name an empty section. */
function headingAsNote(block: Block | undefined, openHeadings: Tokens.Heading[]): Note[] {
  const text = block?.token.type === 'heading' ? block.token.text : '';
  if (!block || text.split(' ').length < 3 || namesNothing(text)) return [];
  const headings = openHeadings.slice(0, -1).map((heading) => heading.text);
  return [{ text, line: block.line, headings, leadIns: [], isListItem: false }];
}

function notesInContainer({ token, line }: Block, context: Context): Iterable<Note> {
  if (token.type === 'list') return notesInList(token, line, context);
  if (token.type === 'table') return notesInTable(token, line, context);
  if (token.type === 'blockquote') return notesIn(numbered(token.tokens, line), context);
  // An indented block is more often a list that was pushed right than code.
  return token.type === 'code' ? notesIn(blocksOf(dedented(token.text), line), context) : [];
}

function* notesInList(list: Tokens.List, firstLine: number, context: Context): Generator<Note> {
  // The steps of a procedure are of use only together and in order.
  const isProcedure =
    list.ordered && list.items.length > 1 && ![...context.headings, ...context.leadIns].every(namesNothing);
  if (isProcedure && list.raw.length <= LONGEST_WHOLE) {
    yield { ...context, text: blockText(list), line: firstLine, isListItem: true };
    return;
  }
  for (const [at, { line }] of numbered(list.items, firstLine).entries()) {
    const item = list.items[at];
    const [first, ...rest] = numbered(item?.tokens ?? [], line);
    if (!item || !first) continue;
    const head = blockText(first.token).replace(CHECKBOX, '');
    const isGroup = isLabel(head) && rest.every(({ token }) => token.type === 'list');
    if (!isProse(first.token)) yield* notesIn([first, ...rest], context);
    else if (rest.length > 0 && (isGroup || item.text.length > LONGEST_WHOLE))
      yield* notesIn(rest, { ...context, leadIns: [...context.leadIns, head] });
    else {
      // What is nested under a statement qualifies it, so they stay together.
      const below = rest.map(({ token }) => (token.type === 'list' ? '\n' : '\n\n') + blockText(token));
      yield { ...context, text: (head + below.join('')).trim(), line, isListItem: true };
    }
  }
}

function notesInTable({ header, rows }: Tokens.Table, line: number, context: Context): Note[] {
  const textsOf = (cells: Tokens.TableCell[]): string[] => cells.map(({ text }) => text);
  return rows.map((row, at) => {
    const text = rowText(textsOf(header), textsOf(row));
    return { ...context, text, line: line + 2 + at, isListItem: true };
  });
}

function isProse(token: MarkedToken): token is Prose {
  return token.type === 'paragraph' || token.type === 'text' || token.type === 'escape';
}

function blockText(token: MarkedToken): string {
  if (isProse(token)) return unwrapped(linesIn(token.raw));
  return (token.type === 'code' ? token.raw : withoutComments(token.raw)).trim();
}

function linesIn(paragraph: string): string[] {
  const lines = withoutComments(paragraph).split('\n');
  return lines.map((line) => line.trim()).filter((line) => !SAYS_NOTHING.test(line));
}

/** What remains of the indentation is capped, or each further level would have the text read once more. */
function dedented(text: string): string[] {
  const indent = text.search(/\S|$/);
  return text
    .split('\n')
    .map((line) => line.slice(Math.min(line.search(/\S|$/), indent)).replace(/^\s{8,}/, ' '.repeat(8)));
}
