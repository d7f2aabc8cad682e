import type { MarkedToken, Token } from 'marked';
import { BoundedLexer } from '../../../shared/markdown-lexer.ts';

/** After a letter or a digit, an `@` is part of an address. A space in the path is written `\ `. */
const IMPORT = /(?<=^|[\s(*：])@((?:\\ |[^\s@])+)/g;
const CLOSING_PUNCTUATION = /[.,;:!?)*，。；：！？）]{1,4}$/;

/** The paths that an instruction file pulls in with `@path`. One in code or in a comment is only mentioned. */
export function importsIn(markdown: string): string[] {
  return [...proseOf(new BoundedLexer().lex(markdown)).matchAll(IMPORT)].map(([, path = '']) =>
    path.replace(CLOSING_PUNCTUATION, '').replace(/#.*/, '').replaceAll('\\ ', ' '),
  );
}

function proseOf(tokens: Token[]): string {
  const parts = (tokens as MarkedToken[]).map((token) => {
    if (token.type === 'list') return token.items.map((item) => `${proseOf(item.tokens)}\n`).join('');
    if (token.type === 'table')
      return token.rows
        .flat()
        .map((cell) => `${proseOf(cell.tokens)}\n`)
        .join('');
    // The underscores of `__init__.md` look like emphasis, and belong to the path.
    if (token.type === 'strong' || token.type === 'em')
      return token.raw.replace(token.text, () => proseOf(token.tokens));
    if ('tokens' in token && token.tokens) return `${proseOf(token.tokens)}\n`;
    return token.type === 'text' || token.type === 'escape' ? token.raw : '\n';
  });
  return parts.join('');
}
