// The words around a request of any kind: "could you please…" before it, and "thanks" after it.
import { anyOf, pattern, plainApostrophes } from '../text/patterns.ts';
import { OPENERS } from '../text/phrases.ts';

/** "could you please …". With one of these, a request may end in a question mark. */
const ASKING = anyOf(
  '(?:can|could|would|will) (?:you|u) (?:please |also |just |kindly )*',
  '(?:你)?(?:能不能|可不可以|能否|可以|能)',
);
/** "I want you to …" */
const TELLING = anyOf(
  "I(?: want| need|'d like| would like) you to |you (?:should|must|can|may|need to) (?:also |now )?|let's |do ",
  '(?:make sure|be sure) (?:to|you) |go ahead and ',
  '(?:我要|我希望|我想让)你',
);

/** Everything that may stand before the verb of a request. */
export const LEAD_IN = `${OPENERS}(?:(?<asking>${ASKING})|${TELLING})?(?:请你?|麻烦你?|你要?)?(?:帮我|帮忙|给我|替我)?`;

const OPENS = pattern`^${LEAD_IN}`;

export function withoutLeadIn(text: string): string {
  return text.replace(OPENS, '');
}

export const THIS_PROJECT = anyOf(
  '(?:this|the|our|my)(?: current)? (?:project|repo(?:sitory)?|codebase|app|workspace|folder)',
  '(?:这个|本|当前|该)?(?:项目|仓库)',
);

/** Longer than any request to list or forget. */
export const MAX_REQUEST_LENGTH = 600;

const CLOSING = pattern`(?:[,，\s]+(?:please|pls|thanks|thank you|thx|ok|okay)|[,，]?(?:谢谢|好吗|可以吗|行吗)|[吧吗呢啊哦])$`;

/** Without final punctuation and courtesies. */
export function withoutClosing(text: string): string {
  const bare = (words: string): string => words.replace(/[\s.!?。！？]{1,10}$/, '');
  return bare(bare(text).replace(CLOSING, ''));
}

const COURTESY = pattern`^(?:(?:thanks|thank you|thx|cheers|ok(?:ay)?|got it|understood|right|please|will you|can you do that|谢谢|好吗|明白了?吗|记住了吗)[\s,.!?。！？]*){1,3}$`;

/** Nothing but "Thanks!" or "ok?", which asks for no reply. */
export function isCourtesy(text: string): boolean {
  return COURTESY.test(text);
}

/** One line with plain apostrophes and single spaces, as the patterns expect it. */
export function tidy(text: string): string {
  return plainApostrophes(text).replace(/\s+/g, ' ');
}
