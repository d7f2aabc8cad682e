/** A group that matches any of the alternatives. */
export function anyOf(...alternatives: string[]): string {
  return `(?:${alternatives.join('|')})`;
}

/** A pattern that ignores case, written without doubled backslashes and composed of named parts. */
export function pattern(strings: TemplateStringsArray, ...parts: string[]): RegExp {
  return new RegExp(String.raw(strings, ...parts), 'i');
}

/** Patterns are written with the plain apostrophe. The length stays, so positions carry over. */
export function plainApostrophes(text: string): string {
  return text.replaceAll('’', "'");
}
