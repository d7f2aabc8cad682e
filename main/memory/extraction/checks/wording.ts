import { contentWords } from '../../text/words.ts';

/** Words that any restatement may add without saying anything new. */
const GLUE = new Set(
  contentWords(
    `user assistant agent team project repo repository codebase code use used using prefer preferred preference like
    want wish ask request say said state expect need require must should always never ever avoid stop instead rather
    keep make ensure follow work now currently current longer going forward future default every each time rule
    convention standard policy goal aim decide decision choose chosen located found live stored kept available
    please note remember important new also only via per one remain stay done doing
    用户 项目 团队 使用 偏好 喜欢 习惯 希望 要求 需要 必须 应该 以后 总是 不要 我们`,
  ),
);

export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** The stems that carry a text's meaning, each once. */
export function keyWords(text: string): string[] {
  return [...new Set(contentWords(text))].filter((word) => !GLUE.has(word));
}

export function sharedWords(one: string, other: string): string[] {
  const words = new Set(keyWords(other));
  return keyWords(one).filter((word) => words.has(word));
}

/** Most of each is in the other. That shows a common subject, never that the two agree. */
export function sameSubject(one: string, other: string): boolean {
  return sharedWords(one, other).length * 2 > Math.max(keyWords(one).length, keyWords(other).length);
}

/** Lower-case words with one space between them. In a script without spaces, each character is a word. */
export function fold(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(new RegExp(UNSPACED, 'gu'), ' $& ')
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
    .trim();
}

export function holdsPhrase(text: string, phrase: string): boolean {
  const folded = fold(phrase);
  return folded !== '' && ` ${fold(text)} `.includes(` ${folded} `);
}
