// The one tokenizer. `contentWords` says what a text is about, for search and for comparing subjects.
// `plainWords` keeps every word, for checking quotes and titles.
import { stemmer } from 'stemmer';
import { onFirstUse } from '../../platform/on-first-use.ts';
import { IRREGULAR_FORMS, STOP_WORDS, UNSPACED_STOP_WORDS } from './lexicon.ts';
import { plainApostrophes } from './patterns.ts';

const UNSPACED_SCRIPTS = [
  '\\p{sc=Han}',
  '\\p{sc=Katakana}ー',
  '\\p{sc=Hiragana}',
  '\\p{sc=Hangul}',
  '\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}',
];
/** A character of a script that puts no spaces between words, or none before its particles. */
export const UNSPACED = new RegExp(`[${UNSPACED_SCRIPTS.join('')}]`, 'u');
const LETTER = `(?:(?!${UNSPACED.source})[\\p{L}\\p{N}\\p{M}])`;
const LANGUAGE_NAME = '\\b[A-Za-z](?:\\+\\+|#)';
const UNSPACED_RUN = UNSPACED_SCRIPTS.map((script) => `[${script}]+`).join('|');
const SPACED_RUN = `${LETTER}+(?:'[a-zA-Z]{1,2}\\b)?`;
const runPattern = onFirstUse(() => new RegExp(`${LANGUAGE_NAME}|${UNSPACED_RUN}|${SPACED_RUN}`, 'gu'));
/** Finds the same runs in ASCII text, several times faster. */
const ASCII_RUN = new RegExp(`${LANGUAGE_NAME}|[A-Za-z0-9]+(?:'[a-zA-Z]{1,2}\\b)?`, 'g');
const plainPattern = onFirstUse(() => new RegExp(`${LANGUAGE_NAME}|${UNSPACED.source}|${LETTER}+`, 'gu'));
const ASCII_PLAIN = new RegExp(`${LANGUAGE_NAME}|[a-z0-9]+`, 'g');
const NOT_ASCII = /[^\0-\x7f]/;
const IDENTIFIER_PART = /(?<=\p{Ll})(?=\p{Lu})|(?<=[\p{Lu}\d])(?=\p{Lu}\p{Ll}{2})|(?<=\p{L}{3})(?=\d+$)/u;
const PARTICLE = /^\p{sc=Hiragana}{1,2}$/u;
const PLAIN_WORD = /^(?:[A-Za-z][a-z]*|\d+)$/;
const STEMMABLE = /^[a-z]{3,30}$/;
/** How each of Porter's suffixes ends. One test spares the other words his twenty. */
const HAS_SUFFIX = /(?:[seyi]|ed|ing|[aul]l|[eo]r|ion|ism|ic|[ae]nt|ou)$/;

/** Stretches of one script, as written: a word, an identifier, or a clause that has no spaces. */
export function runsOf(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.match(ASCII_RUN) ?? [];
  return plainApostrophes(text).normalize('NFKC').match(runPattern()) ?? [];
}

export function isUnspaced(run: string): boolean {
  return run.charCodeAt(0) > 0x7f && UNSPACED.test(run);
}

/** What is left of an unspaced run between its function words. */
export function piecesOf(run: string): string[] {
  return run.split(UNSPACED_STOP_WORDS).filter((piece) => piece !== '' && !PARTICLE.test(piece));
}

/** A run's words in lower case. An identifier gives its whole, then its parts: "GitHub" meets "github" and "git". */
export function spellingsOf(run: string): string[] {
  if (PLAIN_WORD.test(run)) return [run.toLowerCase()];
  if (isUnspaced(run)) return piecesOf(run).flatMap(bigramsOf);
  const word = run.replace(/'.*/, '');
  const parts = word.split(IDENTIFIER_PART);
  return (parts.length > 1 ? [word, ...parts] : parts).map(withoutAccents);
}

/** A spelling's stem. Undefined for a stop word, and for an accent that stood alone. */
export function wordOf(spelling: string): string | undefined {
  if (spelling === '' || STOP_WORDS.has(spelling)) return undefined;
  if (!STEMMABLE.test(spelling)) return spelling;
  const word = IRREGULAR_FORMS.get(spelling) ?? spelling;
  // Porter's rules turn "deploy" into "deploi" but "deployment" into "deploy".
  return HAS_SUFFIX.test(word) ? stemmer(word).replace(/(?<=[aeou])i$/, 'y') : word;
}

/**
 * Cuts a text down to the words whose stems hold one of the pieces, those that are not ASCII, and a few others.
 * Stemming cuts an ending off, and besides that only adds a last "e", swaps a last "i" and "y", or shortens "bil" to "bl".
 */
export function cutToStems(pieces: string[]): (text: string) => string {
  // Plain alternatives, without classes, are the ones that V8 merges into a tree.
  const sources = pieces.flatMap((piece) => {
    const start = piece.replaceAll('+', '\\+').replace(/e$/, '');
    return [start.replace(/i$/, 'y').replace(/bl$/, 'bil'), start.replace(/y$/, 'i')];
  });
  const holds = new RegExp(sources.join('|'));
  for (const [form, word] of IRREGULAR_FORMS) if (holds.test(word)) sources.push(form);
  const wanted = new RegExp(
    `(?<!\\S)\\S*?(?:${[...new Set(sources), NOT_ASCII.source].join('|')})\\S*`,
    'gi',
  );
  return (text) => text.match(wanted)?.join(' ') ?? '';
}

export function wordsOfRun(run: string): string[] {
  return spellingsOf(run).flatMap((spelling) => wordOf(spelling) ?? []);
}

/** Lower-case stems without stop words. Identifiers are split, and unspaced scripts become pairs of characters. */
export function contentWords(text: string): string[] {
  return runsOf(text).flatMap(wordsOfRun);
}

/** The content words of a list with spaces between its entries. It spares a start the slow pattern for all scripts. */
export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.split(/\s+/).flatMap(wordsOfRun));
}

/** Every word as it is written, in lower case. In a script without spaces, each character counts as a word. */
export function plainWords(text: string): string[] {
  if (!NOT_ASCII.test(text)) return text.toLowerCase().match(ASCII_PLAIN) ?? [];
  return text.normalize('NFKC').toLowerCase().match(plainPattern()) ?? [];
}

/** The plain words with one space between them, so that capitals and punctuation make no difference. */
export function plainText(text: string): string {
  return plainWords(text).join(' ');
}

/** Whether the phrase's words stand in the text, whole and in order. */
export function holdsPhrase(text: string, phrase: string): boolean {
  const wanted = plainText(phrase);
  return wanted !== '' && ` ${plainText(text)} `.includes(` ${wanted} `);
}

function withoutAccents(word: string): string {
  const lower = word.toLowerCase();
  return NOT_ASCII.test(lower) ? lower.normalize('NFD').replace(/[\u0300-\u036f]/g, '') : lower;
}

function bigramsOf(piece: string): string[] {
  const characters = [...piece];
  return characters.length === 1 ? characters : characters.slice(1).map((next, i) => characters[i] + next);
}
