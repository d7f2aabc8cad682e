import { decodeHTMLStrict } from 'entities/decode';
import type { MarkedToken, Token, Tokens } from 'marked';
import { BoundedLexer } from '../../../shared/markdown-lexer.ts';

/** The newest block may still grow, and may yet join the one before it, as a list's next item does. */
const UNSETTLED_TOKENS = 3;

/**
 * Makes a function that gives the source of each top-level block. Called again with a text that has grown,
 * it reads only the end, so a streaming reply parses and renders only its last blocks.
 */
export function createSplitter(): (text: string) => string[] {
  let settled = { source: '', tokens: [] as Token[] };

  function tokensOf(source: string): Token[] {
    if (!source.startsWith(settled.source)) settled = { source: '', tokens: [] };
    const fresh = new BoundedLexer().blockTokens(source.slice(settled.source.length), [] as Token[]);
    const tokens = [...settled.tokens, ...fresh];
    let end = settled.source.length;
    for (const token of fresh.slice(0, -UNSETTLED_TOKENS)) {
      if (!source.startsWith(token.raw, end)) break;
      end += token.raw.length;
      settled.tokens.push(token);
    }
    settled.source = source.slice(0, end);
    return tokens;
  }

  return (text) => {
    try {
      const blocks = tokensOf(text.replace(/\r\n?/g, '\n'));
      const definitions = blocks
        .flatMap((block) => (block.type === 'def' ? `${block.raw}\n\n` : []))
        .join('');
      return blocks
        .filter(({ type }) => type !== 'space' && type !== 'def')
        .map(({ raw }) => (raw.includes('[') ? definitions + raw : raw));
    } catch {
      return [text];
    }
  };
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
