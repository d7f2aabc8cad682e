import { NEGATION } from '../../text/cues.ts';
import { keyWords } from '../../text/key-words.ts';
import { holdsPhrase, plainText, UNSPACED } from '../../text/words.ts';

/** A restatement may bring a word of its own for each three, and two at most. */
const WORDS_PER_NEW_WORD = 3;
const MAX_NEW_WORDS = 2;

/** These only spell out what the user implied, as in "pnpm as the package manager". */
const PLAIN_WORDS = new Set(
  keyWords(
    `package manager tool library framework runner language editor branch file directory folder command script
    style format version service platform link url address database indentation formatting response
    reply answer include write add check put set 代码 运行 执行 进行 每次 工具 文件 分支`,
  ),
);

const SHORT_FORMS = [
  ['pull request', 'PR', 'PRs'],
  ['typescript', 'TS'],
  ['javascript', 'JS'],
  ['postgresql', 'postgres'],
  ['kubernetes', 'k8s'],
  ['database', 'DB'],
  ['documentation', 'docs'],
  ['production', 'prod'],
  ['development', 'dev'],
  ['dependency', 'deps'],
  ['environment', 'env'],
];

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const CHINESE_NUMBERS = [...'零一二三四五六七八九十'];

/** A word after these is the thing chosen, however it is capitalised: "use redis". */
const CHOICE = /\b(?:use[sd]?|using|prefers?|runs?|installs?|with|via|from)\s+(?:the\s+)?([a-z][\w+#-]*)/gi;

/** Numbers, addresses, paths, flags and identifiers. These must match as written. */
function literalsIn(text: string): string[] {
  const tokens = text.replace(new RegExp(UNSPACED, 'gu'), ' ').split(/[\s,;()"“”`，。；：、（）]+/);
  const spans = [...text.matchAll(/`([^`]+)`/g)].map(([, span = '']) => span);
  return tokens
    .map((token) => token.replace(/^['‘]|['’]?[.:!?]{0,3}$/g, ''))
    .filter((token) => /\d|\w[./:@=]+\w|[_|$]|^--?\w/.test(token) && !/^(?:e\.g|i\.e|and\/or)$/i.test(token))
    .concat(spans);
}

function namesIn(text: string): string[] {
  const capitalised = text.match(/(?<=[^\s.!?:] )\p{Lu}[\p{L}\d]+/gu) ?? [];
  const amidUnspaced = UNSPACED.test(text) ? (text.match(/[a-z][a-z\d]+/gi) ?? []) : [];
  const chosen = [...text.matchAll(CHOICE)].map(([, word = '']) => word);
  return [...capitalised, ...amidUnspaced, ...chosen];
}

/** The source, with its dates, small numbers and short forms also spelled the other ways that a model might choose. */
function withSpellings(source: string): string {
  const dates = [...source.matchAll(/(\d{4})-(\d\d)-(\d\d)/g)].map(([day]) =>
    new Date(`${day}T12:00`).toLocaleDateString('en', { dateStyle: 'full' }),
  );
  const words = new Set(plainText(source).split(' '));
  const numbers = NUMBER_WORDS.map((word, n) => [word, String(n), CHINESE_NUMBERS[n] ?? word]).filter(
    (spellings) => spellings.some((spelling) => words.has(spelling)),
  );
  const forms = SHORT_FORMS.filter((both) =>
    both.some((form) => holdsPhrase(source, form) || holdsPhrase(source, `${form}s`)),
  );
  return [source, ...dates, ...numbers.flat(), ...forms.flat()].join('\n');
}

function holdsLiteral(source: string, literal: string): boolean {
  const bare = literal.toLowerCase().replace(/^https?:\/\/|\/$/g, '');
  if (/^\d/.test(bare))
    return holdsPhrase(source.replace(/(\d)(\p{L})/gu, '$1 $2'), bare.replace(/(\d)(\p{L})/gu, '$1 $2'));
  const escaped = bare.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return new RegExp(`(?<![a-z0-9][.-]?)${escaped}(?![.-]?[a-z0-9])`).test(source.toLowerCase());
}

/** Pairs of characters run across word boundaries, so a pair is new only if neither character was there. */
function isNew(word: string, words: Set<string>, source: string): boolean {
  if (UNSPACED.test(word)) return ![...word].some((char) => source.includes(char));
  // Stems miss some pairs, such as "adding" and "add", or "summarise" and "summary".
  if (words.has(word) || words.has(`${word}${word.at(-1)}`)) return false;
  return word.length < 6 || ![...words].some((known) => known.startsWith(word.slice(0, 6)));
}

/**
 * What a fact holds that its source does not: a name, a number, or too many words. Empty if it is grounded.
 * `hearsay` is what others said in the turn. One word taken from there is one too many, unless it is
 * an inflected verb, which an assistant's echo of the user is full of and a name never is.
 */
export function unsupportedIn(fact: string, given: string, hearsay: string): string[] {
  const source = withSpellings(given);
  const words = new Set(keyWords(source));
  const newIn = (text: string): string[] => keyWords(text).filter((word) => isNew(word, words, source));
  const invented = [
    ...literalsIn(fact).filter((literal) => !holdsLiteral(source, literal)),
    ...namesIn(fact).filter((name) => newIn(name).length > 0),
  ];
  if (invented.length > 0) return [...new Set(invented)];

  const added = newIn(fact).filter((word) => !PLAIN_WORDS.has(word));
  const heard = new Set(keyWords(hearsay.replace(/\w{3,20}(?:ing|ed|ly)\b/g, '')));
  const counted = keyWords(fact).filter((word) => words.has(word) || !PLAIN_WORDS.has(word));
  const allowance = Math.min(MAX_NEW_WORDS, Math.floor(counted.length / WORDS_PER_NEW_WORD));
  if (added.length <= allowance && !added.some((word) => heard.has(word))) return [];
  const asWritten = (fact.match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) =>
    keyWords(word).some((stem) => added.includes(stem)),
  );
  return asWritten.length > 0 ? asWritten : added;
}

function wordsByPolarity(text: string): { affirmed: string[]; denied: string[] } {
  const clauses = text.split(/[,;:!?\n，。；]|\.\s|\bbut\b/i).map((clause) => {
    const at = clause.search(NEGATION);
    return at < 0 ? [clause, ''] : [clause.slice(0, at), clause.slice(at)];
  });
  return {
    affirmed: keyWords(clauses.map(([before]) => before).join('\n')),
    denied: keyWords(clauses.map(([, after]) => after).join('\n')),
  };
}

/** "Never use yarn" and "Use yarn" share every word that counts. */
export function reverses(fact: string, source: string): boolean {
  // "Never X without Y" is fairly restated as "Y before X", and "only X" as "no Y".
  if (/\b(?:without|unless|until|only)\b|只/i.test(`${source} ${fact}`)) return false;
  const [said, stated] = [wordsByPolarity(source), wordsByPolarity(fact)];
  if (!NEGATION.test(source)) return stated.denied.some((word) => said.affirmed.includes(word));
  const flipped = stated.affirmed.filter(
    (word) => said.denied.includes(word) && !said.affirmed.includes(word),
  );
  return flipped.length * 2 > stated.affirmed.length;
}
