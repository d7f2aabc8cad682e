import { SLASH_COMMANDS } from './slash-commands.ts';

export interface Suggestion {
  /** What replaces the text from `start` to the caret. */
  text: string;
  start: number;
  hint?: string;
}

const LONGEST_QUERY = 200;

/** Commands count only as the whole message, so that a path such as /usr/bin in a sentence offers none. */
export function commandSuggestions(draft: string): Suggestion[] {
  if (!draft.startsWith('/') || draft.length > LONGEST_QUERY) return [];
  const typed = draft.toLowerCase();
  return SLASH_COMMANDS.filter(({ name }) => name.startsWith(typed)).map(({ name, hint }) => ({
    text: name,
    start: 0,
    hint,
  }));
}

/** The `@` word that ends at the caret. An address such as dev@example.com is none. */
export function mentionAt(draft: string, caret: number): { start: number; query: string } | undefined {
  const before = draft.slice(Math.max(0, caret - LONGEST_QUERY), caret);
  const query = /(?<![\w.@-])@([^\s@]*)$/.exec(before)?.[1];
  return query === undefined ? undefined : { start: caret - query.length - 1, query };
}

export function fileSuggestion(path: string, start: number): Suggestion {
  return { text: /\s/.test(path) ? `@"${path}"` : `@${path}`, start };
}

export function applySuggestion(
  draft: string,
  caret: number,
  { text, start }: Suggestion,
): { draft: string; caret: number } {
  const head = `${draft.slice(0, start)}${text} `;
  return { draft: head + draft.slice(caret).replace(/^ /, ''), caret: head.length };
}
