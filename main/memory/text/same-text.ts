// The one notion of "the same text". Prose that differs only in capitals, spacing or a final stop is the same.
// Flags, identifiers and symbols are compared exactly.
import { UNSPACED } from './words.ts';

const CHINESE_OR_JAPANESE = '[\\u3040-\\u30ff\\u3400-\\u9fff]';
const OPTIONAL_SPACE = new RegExp(` (?=${CHINESE_OR_JAPANESE})|(?<=${CHINESE_OR_JAPANESE}) `, 'g');
const FINAL_PUNCTUATION = ' .!?,;:…。！？，；：、';

/** A span in backticks, one character of a script without spaces, or else all up to the next space. */
const PIECE = new RegExp(
  `\`[^\`]{1,300}\`|${UNSPACED.source}|(?:(?!${UNSPACED.source})[^\\s，。；：、！？（）])+`,
  'gu',
);

const CODE_SHAPES = {
  /** `Makefile`, with its backticks */
  span: /^`/,
  /** -D, --Force */
  flag: /^[("']?--?\p{L}/u,
  /** API_URL, src/App, ===, ^, $HOME, C# */
  symbol: /[_/\\=<>^~$@#%&|+*{}[\]]/,
  /** README.md, log.Info, Foo::bar, HH:mm, run(), .Env */
  member: /\w(?:\.|::?)\w|\w\(|^\.\w/,
  /** userId. A word that opens with a capital, such as TypeScript, is a name in prose. */
  camelCase: /^[("']?\p{Ll}+\p{Lu}/u,
  /** YYYY-MM-DD, yyyy-MM-dd */
  format: /\w-\p{Lu}{2,}-\w/u,
  /** The dot of "git add .", and --, !!, ?? */
  marks: /^(?:\.+|[-!?:]{2,})$/,
};
const CODE = new RegExp(
  Object.values(CODE_SHAPES)
    .map((shape) => shape.source)
    .join('|'),
  'u',
);

/** TypeScript, UserID, HTTPClient */
const INNER_CAPITAL = /\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}/u;

/** Equal for texts that are the same, and for few others. It finds candidates for `isSameText`. */
export function sameTextKey(text: string): string {
  const line = withoutFinalStop(evenlySpaced(text));
  return line.replace(PIECE, (piece) => (CODE.test(piece) ? piece : piece.toLowerCase()));
}

export function isSameText(one: string, other: string): boolean {
  return sameTextKey(one) === sameTextKey(other) && !spellsANameDifferently(one, other);
}

/** "typescript" is TypeScript typed quickly. Whoever changes UserID to UserId means the difference. */
function spellsANameDifferently(one: string, other: string): boolean {
  const casedWords = (text: string): string[] => text.normalize().match(/\p{LC}+/gu) ?? [];
  const others = casedWords(other);
  return casedWords(one).some((word, at) => {
    const theirs = others[at] ?? '';
    return word !== theirs && INNER_CAPITAL.test(word) && INNER_CAPITAL.test(theirs);
  });
}

/** The flags, identifiers, paths and symbols of a text, as written, without the punctuation around them. */
export function codeIn(text: string): string[] {
  return (text.match(PIECE) ?? [])
    .map((piece) => withoutFinalStop(piece).replace(/^(?:\*\*|["'“‘(])+|(?:\*\*|["'”’),;]){1,4}$/g, ''))
    .flatMap((piece) => (piece.startsWith('`') ? piece.replaceAll('`', '').split(' ') : piece))
    .filter((piece) => CODE.test(piece));
}

/**
 * Ignores all capitals and all final punctuation, in code too. It is for finding one text inside another,
 * and never for deciding that a new text need not be kept.
 */
export function looseText(text: string): string {
  const line = evenlySpaced(text).toLowerCase();
  return withoutFinalPunctuation(line) || line;
}

export function withoutFinalPunctuation(text: string): string {
  let end = text.length;
  while (end > 0 && FINAL_PUNCTUATION.includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function evenlySpaced(text: string): string {
  return text.normalize().replace(/\s+/g, ' ').trim().replace(OPTIONAL_SPACE, '');
}

/** Punctuation after a word ends the sentence. In "git add ." and "./..." it is part of the command. */
function withoutFinalStop(text: string): string {
  const bare = withoutFinalPunctuation(text);
  const isCommand =
    /^ [.!?:,;]/.test(text.slice(bare.length)) || !/[\p{L}\p{M}\p{N}`"'”’)）」]$/u.test(bare.slice(-2));
  return isCommand ? text.replace(/(?<![ ./]|^)\.$|。$/, '') : bare;
}
