export interface Suggestion {
  /** What replaces the text from `start` to the caret. */
  text: string;
  start: number;
  hint?: string;
}

const LONGEST_QUERY = 200;

const SLASH_COMMANDS = {
  '/remember': 'Save a fact',
  '/forget': 'Erase a fact',
  '/memory': 'List what is remembered',
  '/memory on': 'Use memory in this chat',
  '/memory off': 'Pause memory in this chat',
  '/learn': 'List the candidate rules',
  '/learn accept': 'Accept a candidate by its number',
  '/learn all': 'Accept every candidate',
  '/learn reject': 'Reject a candidate by its number',
  '/diff': "Show the last turn's changes to files",
  '/undo': "Revert the last turn's changes to files",
  '/redo': 'Take that back',
  '/instructions': 'List the instruction files in use',
  '/init': 'Draft an AGENTS.md for this project',
  '/compact': 'Summarise the chat so far, with a focus if you add one',
};

/** Commands count only as the whole message, so that a path such as /usr/bin in a sentence offers none. */
export function commandSuggestions(draft: string): Suggestion[] {
  if (!draft.startsWith('/') || draft.length > LONGEST_QUERY) return [];
  const typed = draft.toLowerCase();
  return Object.entries(SLASH_COMMANDS)
    .filter(([text]) => text.startsWith(typed))
    .map(([text, hint]) => ({ text, hint, start: 0 }));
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
