// The other ways in which a model may write what the user typed.
import { holdsPhrase, plainWords } from '../../text/words.ts';

const SHORT_FORMS =
  `TypeScript:TS JavaScript:JS Python:py PostgreSQL:postgres,pg MongoDB:mongo Kubernetes:k8s GitHub:gh Windows:win
  macOS:mac,osx database:DB documentation:docs production:prod development:dev dependency:dep environment:env
  Markdown:md YAML:yml Tailwind:tw English:eng virtual:venv authentication:auth`
    .split(/\s+/)
    .map((entry) => entry.split(/[:,]/));

export const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const CHINESE_NUMBERS = [...'零一二三四五六七八九十'];

/** In a shorter word, one letter makes another word: "npm" and "pnpm". */
const MIN_MENDED_LENGTH = 5;

/** The text, with its dates, numbers and short forms also written out: "10k" as 10000, "k8s" as Kubernetes. */
export function withSpellings(text: string): string {
  const dates = [...text.matchAll(/(\d{4})-(\d\d)-(\d\d)/g)].map(([day]) =>
    new Date(`${day}T12:00`).toLocaleDateString('en', { dateStyle: 'full' }),
  );
  const thousands = [...text.matchAll(/\b(\d{1,4})k\b/gi)].map(([, digits]) => `${digits}000`);
  const libraries = text.match(/\b[a-z]{3,20}(?=\.?js\b)/gi) ?? [];
  const words = new Set(plainWords(`${text} ${text.replace(/\d+/g, ' $& ').replaceAll('两', '二')}`));
  const numbers = NUMBER_WORDS.map((word, n) => [word, String(n), CHINESE_NUMBERS[n] ?? word]);
  const isTyped = (one: string): boolean =>
    words.has(one.toLowerCase()) || words.has(`${one.toLowerCase()}s`);
  const forms = [...numbers, ...SHORT_FORMS].filter((spellings) => spellings.some(isTyped));
  return [text, ...dates, ...thousands, ...libraries, ...forms.flat()].join('\n');
}

/** One letter is missing, extra or out of place. Another letter is no slip: MySQL is not MSSQL. */
export function isSlipOf(word: string, typed: string): boolean {
  const [shorter, longer] = word.length < typed.length ? [word, typed] : [typed, word];
  if (longer.length < MIN_MENDED_LENGTH || longer.length > shorter.length + 1) return false;
  let at = 0;
  while (at < shorter.length && shorter[at] === longer[at]) at++;
  if (at === 0 || /\d/.test(longer)) return false;
  if (shorter.length < longer.length) return shorter.slice(at) === longer.slice(at + 1);
  return shorter.slice(at) === `${longer[at + 1]}${longer[at]}${longer.slice(at + 2)}`;
}

/** Numbers, addresses, paths and flags count only as written, apart from a scheme, a unit's space and the like. */
export function holdsLiteral(text: string, literal: string): boolean {
  const bare = literal
    .replace(/^https?:\/\/|\/$|\(\)$|(?<=^[A-Z][a-z]+)\.js$|^[v$](?=\d)/g, '')
    .toLowerCase();
  const apart = (one: string): string => one.replace(/(?<=\d),(?=\d{3})/g, '').replace(/\d+/g, ' $& ');
  if (/^[a-z]*\d/.test(bare)) return holdsPhrase(apart(text), apart(bare));
  const escaped = bare.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const whole = new RegExp(`(?<![a-z0-9][.-]?)${escaped}(?![.-]?[a-z0-9])`);
  return whole.test(text.toLowerCase());
}
