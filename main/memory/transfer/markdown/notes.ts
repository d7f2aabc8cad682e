// Cuts a Markdown document into notes that make sense alone.
import type { Tokens } from 'marked';
import { MAX_MEMORY_LENGTH } from '../../../../shared/memory.ts';
import { type Block, blocksOf, numbered, withoutComments } from './blocks.ts';
import {
  introducesList,
  isExplanation,
  isLabel,
  isUnmarkedTitle,
  isWrapped,
  namesNothing,
  unwrapped,
} from './prose.ts';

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

function* notesIn(blocks: Iterable<Block>, outer: Context, atTop = false): Generator<Note> {
  let open: Tokens.Heading[] = [];
  let fileIsWrapped = false;
  /** The last paragraph, held back until the next block shows whether it introduces that. */
  let held: Note | undefined;
  let leadIns = outer.leadIns;
  let previous: Block | undefined;

  for (const { token, line } of blocks) {
    const headings = [...outer.headings, ...open.map(({ text }) => withoutComments(text))];
    const isProse = token.type === 'paragraph' || token.type === 'text';
    const isSeries = token.type === 'list' || token.type === 'table';
    if (token.type === 'code' && token.codeBlockStyle !== 'indented') {
      const start = held ?? { text: '', line, headings, leadIns: outer.leadIns, isListItem: false };
      yield { ...start, text: `${start.text}\n${token.raw}`.trim() };
      held = undefined;
      continue;
    }

    if (held && isProse && isExplanation(token.text)) {
      held.text += `\n\n${blockText(token)}`;
      continue;
    }

    const endsSection = token.type === 'heading' || token.type === 'hr';
    if (held && !endsSection && (isLabel(held.text) || (isSeries && introducesList(held.text)))) {
      const leadIn =
        held.text.length > LONGEST_LEAD_IN ? held.text.split(/(?<=[.!?。])\s/).at(-1) : held.text;
      if (leadIn !== held.text) yield held;
      leadIns = [...held.leadIns, leadIn ?? ''];
    } else {
      if (held) yield held;
      // A list that blank lines or a change of bullet cut in two is still under its lead-in.
      if (held || token.type !== 'list') leadIns = outer.leadIns;
    }
    held = undefined;

    if (token.type === 'heading' && token.depth <= (open.at(-1)?.depth ?? 0))
      yield* headingAsNote(previous, open);
    const context = { headings, leadIns };
    if (token.type === 'heading') open = [...open.filter(({ depth }) => depth < token.depth), token];
    else if (token.type === 'list') yield* notesInList(token, line, context);
    else if (token.type === 'table') yield* notesInTable(token, line, context);
    else if (token.type === 'blockquote') yield* notesIn(numbered(token.tokens, line), context);
    else if (token.type === 'code')
      yield* notesIn(blocksOf(token.text.split('\n').map(dedented), line), context);
    else if (isProse) {
      const lines = linesIn(token.text);
      const wrapped = isWrapped(lines, fileIsWrapped);
      fileIsWrapped ||= wrapped;
      for (const [at, text] of (wrapped ? [unwrapped(lines)] : lines).entries()) {
        if (atTop && !previous && at === 0 && isUnmarkedTitle(text)) continue;
        if (held && isExplanation(text)) {
          held.text += `\n${text}`;
          continue;
        }
        if (held && isLabel(held.text)) context.leadIns = [...leadIns, held.text];
        else if (held) yield held;
        held = { ...context, ...(isLabel(text) && { leadIns }), text, line: line + at, isListItem: false };
      }
    }
    previous = { token, line };
  }
  if (held) yield held;
  yield* headingAsNote(previous, open);
}

/** A heading with nothing below it may be the note itself. A word or two only name an empty section. */
function headingAsNote(block: Block | undefined, open: Tokens.Heading[]): Note[] {
  if (
    block?.token.type !== 'heading' ||
    block.token.text.split(' ').length < 3 ||
    namesNothing(block.token.text)
  )
    return [];
  const headings = open.slice(0, -1).map(({ text }) => text);
  return [{ text: block.token.text, line: block.line, headings, leadIns: [], isListItem: false }];
}

function* notesInList(list: Tokens.List, firstLine: number, context: Context): Generator<Note> {
  // The steps of a procedure are of use only together and in order.
  const isProcedure =
    list.ordered && list.items.length > 1 && ![...context.headings, ...context.leadIns].every(namesNothing);
  if (isProcedure && list.raw.length <= LONGEST_WHOLE) {
    yield { ...context, text: withoutComments(list.raw).trim(), line: firstLine, isListItem: true };
    return;
  }
  for (const [at, { line }] of numbered(list.items, firstLine).entries()) {
    const item = list.items[at];
    const [first, ...rest] = numbered(item?.tokens ?? [], line);
    if (!item || !first) continue;
    const isProse = first.token.type === 'text' || first.token.type === 'paragraph';
    const head = isProse ? unwrapped(linesIn(first.token.raw)).replace(CHECKBOX, '') : '';
    const isGroup = isLabel(head) && rest.length > 0 && rest.every(({ token }) => token.type === 'list');
    if (!isProse) yield* notesIn([first, ...rest], context);
    else if (isGroup || (rest.length > 0 && item.text.length > LONGEST_WHOLE))
      yield* notesIn(rest, { ...context, leadIns: [...context.leadIns, head] });
    else {
      // What is nested under a statement qualifies it, so they stay together.
      const below = rest.map(({ token }) => (token.type === 'list' ? '\n' : '\n\n') + blockText(token));
      yield { ...context, text: (head + below.join('')).trim(), line, isListItem: true };
    }
  }
}

function blockText(token: Block['token']): string {
  if (token.type === 'text' || token.type === 'paragraph') return unwrapped(linesIn(token.raw));
  return (token.type === 'code' ? token.raw : withoutComments(token.raw)).trim();
}

/** A row means little without the names of its columns. */
function* notesInTable({ header, rows }: Tokens.Table, line: number, context: Context): Generator<Note> {
  for (const [at, row] of rows.entries()) {
    const cells = row.flatMap(({ text }, column) => {
      const name = header[column]?.text;
      return !text ? [] : name ? `${name}: ${text}` : text;
    });
    yield { ...context, text: cells.join(' | '), line: line + 2 + at, isListItem: true };
  }
}

function linesIn(paragraph: string): string[] {
  const lines = withoutComments(paragraph).split('\n');
  return lines.map((line) => line.trim()).filter((line) => !SAYS_NOTHING.test(line));
}

/** An indented block is more often a list that was pushed right than code. */
function dedented(line: string, _at: number, lines: string[]): string {
  return line.slice(Math.min(line.search(/\S|$/), lines[0]?.search(/\S|$/) ?? 0));
}
