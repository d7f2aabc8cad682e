import { decodeHTMLStrict } from 'entities/decode';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';

/** Each level parses its text again, and thousands would overflow the stack. */
const DEEPEST_NESTING = 16;
/** Parsing a run of text can take quadratic time, so a longer run is shown as it was written. */
const LONGEST_RUN = 8_000;

/** Past the limits, which no writer means to pass, the source stands as text. */
class BoundedLexer extends Lexer {
  private nesting = 0;

  private within<List extends Token[]>(source: string, tokens: List, lex: () => Token[]): List {
    if (this.nesting >= DEEPEST_NESTING) return withText(tokens, source);
    this.nesting++;
    lex();
    this.nesting--;
    return tokens;
  }

  override blockTokens<List extends Token[]>(
    source: string,
    tokens = [] as Token[] as List,
    clipped?: boolean,
  ): List {
    return this.within(source, tokens, () => super.blockTokens(source, tokens, clipped));
  }

  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.length > LONGEST_RUN) return withText(tokens, source);
    return this.within(source, tokens, () => super.inlineTokens(source, tokens));
  }
}

function withText<List extends Token[]>(tokens: List, text: string): List {
  tokens.push({ type: 'escape', raw: text, text });
  return tokens;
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
