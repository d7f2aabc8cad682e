/** Patterns by name, each beside a text that it matches. A test tries them all. */
export type Named = Record<string, [example: string, shape: RegExp]>;

/** A group that matches any of the alternatives. */
export function anyOf(...alternatives: string[]): string {
  return `(?:${alternatives.join('|')})`;
}

/** Escapes and classes are matched only so that the brackets inside them are passed over. */
const GROUP_END = /\\.|\[(?:\\.|[^\]\\])*\]|(?<end>\)(?:[?*+]|\{[\d,]+\})?\??)/g;

/**
 * A pattern that ignores case, written without doubled backslashes and composed of named parts.
 * V8 compiles what follows a group once for each of its alternatives. An empty lookahead after the
 * group matches anywhere and stops that, which makes the first use several times quicker.
 */
export function pattern(strings: TemplateStringsArray, ...parts: string[]): RegExp {
  const source = String.raw(strings, ...parts);
  return new RegExp(
    source.replace(GROUP_END, (match, end) => (end ? `${match}(?=)` : match)),
    'i',
  );
}

/** What keyboards give for it: don’t, don´t, it‘s. A backtick counts only in don`t, since it also ends code. */
const APOSTROPHE = /’|(?<=[a-z])[‘´ʼ′＇](?=[a-z]{1,2}\b)|(?<=n)`(?=t\b)/gi;

/** Patterns are written with the plain apostrophe. The length stays, so positions carry over. */
export function plainApostrophes(text: string): string {
  return text.replace(APOSTROPHE, "'");
}
