import { decodeHTMLStrict } from 'entities/decode';
import type { MarkedToken, Token, Tokens } from 'marked';
import { BoundedLexer } from '../../../shared/markdown-lexer.ts';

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
