// Markdown as blocks, read so that a slip in one note cannot swallow the notes after it.
import { type MarkedToken, type Token, Tokenizer, type Tokens } from 'marked';
import { BoundedLexer } from '../../../../shared/markdown-lexer.ts';

export interface Block {
  token: MarkedToken;
  /** Where it starts in the file, from 1. */
  line: number;
}

/** The lexer cannot pause, so it is given a large file a part at a time. */
const LINES_AT_ONCE = 2_000;
/** One that meets another `<!--` before its end was never closed, and is text. */
const COMMENT = '<!--(?:(?!<!--)[^]){0,20000}?-->';
const COMMENT_BLOCK = new RegExp(`^ {0,3}${COMMENT}`);
const CODE_OR_COMMENT = new RegExp(`(\`[^\`\\n]*\`)|[ \\t]?${COMMENT}`, 'g');
const CONFLICT_MARKER = /^(?:<{7}|>{7}|\|{7})(?: |$)/;
const TYPED_BULLET = /^(\s{0,40})[•◦▪]\s*/;

/** People put notes between tags and write "[db]: Postgres", so neither HTML nor link definitions hide text. */
class NotesTokenizer extends Tokenizer {
  override html(source: string): Tokens.HTML | undefined {
    const raw = COMMENT_BLOCK.exec(source)?.[0];
    return raw === undefined ? undefined : { type: 'html', raw, text: raw, block: true, pre: false };
  }

  override def(): undefined {
    return undefined;
  }

  /** A sentence above a line of dashes is still a note. */
  override lheading(source: string): Tokens.Heading | undefined {
    return /^.{1,60}(?<![.!?。])\n {0,3}[=-]/.test(source) ? super.lheading(source) : undefined;
  }
}

export function* blocksOf(given: readonly string[], firstLine = 1): Generator<Block> {
  const lines = given.map((line) => (CONFLICT_MARKER.test(line) ? '' : line.replace(TYPED_BULLET, '$1- ')));
  for (let from = 0; from < lines.length; ) {
    let to = from + LINES_AT_ONCE;
    // A cut falls between two list items, if one comes soon, and never among the rows of a table.
    while (to < from + 2 * LINES_AT_ONCE && /^(?:\s|$)/.test(lines[to] ?? '.')) to++;
    while (lines[to]?.startsWith('|')) to++;
    const lexer = new BoundedLexer({ gfm: true, tokenizer: new NotesTokenizer() });
    const blocks = numbered(lexer.blockTokens(lines.slice(from, to).join('\n'), []), firstLine + from);
    // The last block may go on past the cut, so the next part starts with it.
    const last = to < lines.length ? blocks.at(-1) : undefined;
    const isReadAgain = last !== undefined && last.line > firstLine + from;
    yield* isReadAgain ? blocks.slice(0, -1) : blocks;
    from = isReadAgain ? last.line - firstLine : to;
  }
}

/** The tokens that show something, each with its line. */
export function numbered(tokens: readonly Token[], firstLine: number): Block[] {
  let next = firstLine;
  return (tokens as MarkedToken[]).flatMap((token) => {
    const line = next;
    next += token.raw.split('\n').length - 1;
    return ['space', 'html', 'checkbox'].includes(token.type) ? [] : [{ token, line }];
  });
}

export function withoutComments(text: string): string {
  return text.includes('<!--') ? text.replace(CODE_OR_COMMENT, '$1') : text;
}
