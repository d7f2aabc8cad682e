import { Lexer, type Token } from 'marked';

/** Each level parses its text again, and thousands would overflow the stack. */
const DEEPEST_NESTING = 16;
/** Parsing a run of text can take quadratic time, so a longer run is shown as it was written. */
const LONGEST_RUN = 8_000;

/** Past the limits, which no writer means to pass, the source stands as text. */
export class BoundedLexer extends Lexer {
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
