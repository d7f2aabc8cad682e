import { decodeHTMLStrict } from 'entities/decode';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';

const DEEPEST_NESTING = 24;
/** Parsing a run of text can take quadratic time, so a longer run is shown as it was written. */
const LONGEST_RUN = 8_000;

/** Gives up on nesting that no writer means, before it costs time or overflows the stack. */
class BoundedLexer extends Lexer {
  private nesting = 0;

  private nested<T>(lex: () => T): T {
    if (++this.nesting > DEEPEST_NESTING) throw new RangeError('The Markdown is nested too deeply.');
    const tokens = lex();
    this.nesting--;
    return tokens;
  }

  override blockTokens<List extends Token[]>(source: string, tokens?: List, clipped?: boolean): List {
    return this.nested(() => super.blockTokens(source, tokens, clipped) as List);
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.length <= LONGEST_RUN) return this.nested(() => super.inlineTokens(source, tokens));
    tokens.push({ type: 'escape', raw: source, text: source });
    return tokens;
  }
}

/** The source of each top-level block, so that a streaming reply parses and renders only its last. */
export function splitBlocks(text: string): string[] {
  try {
    const blocks = new BoundedLexer().blockTokens(text.replace(/\r\n?/g, '\n'), [] as Token[]);
    const definitions = blocks.flatMap((block) => (block.type === 'def' ? `${block.raw}\n\n` : [])).join('');
    return blocks
      .filter(({ type }) => type !== 'space' && type !== 'def')
      .map(({ raw }) => (raw.includes('[') ? definitions + raw : raw));
  } catch {
    return [text];
  }
}

/** Never throws: what cannot be parsed comes back as text. */
export function parseBlock(source: string): MarkedToken[] {
  try {
    return new BoundedLexer().lex(source) as MarkedToken[];
  } catch {
    return [{ type: 'html', raw: source, text: source, block: true, pre: false }];
  }
}

/** Only web addresses become links. */
export function webAddress(token: Tokens.Link | Tokens.Image): string | undefined {
  const literal = token.type === 'link' && !token.raw.startsWith('[');
  const url = URL.parse(literal ? token.href : decodeHTMLStrict(token.href));
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}
