import type { MarkedToken, Token } from 'marked';
import { BoundedLexer } from '../../../shared/markdown-lexer.ts';

/** After a letter or a digit, an `@` is part of an address. A space in the path is written `\ `. */
const IMPORT = /(?<=^|[\s(])@((?:\\ |[^\s@])+)/g;
const CLOSING_PUNCTUATION = /[.,;:!?)，。；：！？）]{1,4}$/;

/** The paths that an instruction file pulls in with `@path`. One in code or in a comment is only mentioned. */
export function importsIn(markdown: string): string[] {
  if (!markdown.includes('@')) return [];
  return [...proseOf(new BoundedLexer().lex(markdown)).matchAll(IMPORT)].map(([, path = '']) =>
    path.replace(CLOSING_PUNCTUATION, '').replace(/#.*/, '').replaceAll('\\ ', ' '),
  );
}

function proseOf(tokens: Token[]): string {
  const parts = (tokens as MarkedToken[]).map((token) => {
    if (token.type === 'list') return proseOf(token.items);
    if (token.type === 'table') return proseOf(token.rows.flat().flatMap((cell) => cell.tokens));
    if ('tokens' in token && token.tokens) return proseOf(token.tokens);
    return token.type === 'text' ? token.raw : '';
  });
  return parts.join('\n');
}
