import { pattern } from '../../text/patterns.ts';
import { VERB } from '../../text/phrases.ts';
import { isCourtesy, MAX_REQUEST_LENGTH, tidy, withoutClosing, withoutLeadIn } from '../courtesies.ts';
import type { Intent } from '../types.ts';
import { passagesOf, splitRest } from '../where-request-ends.ts';
import {
  ANY_VERB,
  EVERYTHING,
  FILLER,
  MAY_NAME_A_MEMORY,
  NAMES_A_MEMORY,
  NOT_A_MEMORY,
  POINTS_AT_THE_CHAT,
  TAKES_BACK,
} from './phrasings.ts';

/** "…, it's wrong", "… and use yarn". Left in the phrase, these would keep it from matching. */
const AFTERTHOUGHT = pattern`(?:[,;]| [-–—]| and| because| since) (?=(?:it|that|we|I|they|just|use|please|let's|now)\b)|[，；]`;
/** "It's no longer true." That says nothing to the model. */
const ONLY_A_REASON = pattern`^(?:(?:it|that)(?:'s| is| was) (?:wrong|outdated|obsolete|old|out of date|no longer \w+|not true)(?: now| any ?more)?|(?:已经)?(?:过时|不对)了?)$`;
/** "forget everything I just said" is about the chat. */
const JUST_SAID = /\b(?:what|thing|just)\b.*\b(?:said|wrote|mentioned)\b|\bjust said|earlier$|before$/i;
const FOR_A_WHILE = /\b(?:for now|for the moment|for a (?:moment|second))\b|暂时/i;
/** A phrase that may go on to something else: "forget what I said about caching and start over". */
const MAY_GO_ON = pattern`(?:[,;]| [-–—]| and) ${VERB}\b| (?:then|so) `;

function matchesAny(forms: Record<string, RegExp>, text: string): boolean {
  return Object.values(forms).some((form) => form.test(text));
}

function phraseOf(forms: Record<string, RegExp>, text: string): string | undefined {
  return Object.values(forms)
    .map((form) => form.exec(text)?.groups?.phrase)
    .find(Boolean);
}

function withoutFiller(phrase: string): string {
  return FILLER.reduce((text, filler) => text.replace(filler, ''), phrase).trim();
}

function saysMore(text: string | undefined): boolean {
  return Boolean(text && !isCourtesy(text) && !ONLY_A_REASON.test(withoutClosing(tidy(text))));
}

function forgetEverything(text: string): Intent {
  return {
    kind: 'forget-everything',
    scope: /personal|global|个人|全局/i.test(text) ? 'personal' : 'project',
  };
}

function splitAfterthought(sentence: string): [request: string, afterthought?: string] {
  const verbAt = Math.max(0, sentence.search(ANY_VERB));
  const joint = AFTERTHOUGHT.exec(sentence.slice(verbAt));
  if (!joint) return [sentence];
  const end = verbAt + joint.index;
  return [sentence.slice(0, end), sentence.slice(end + joint[0].length)];
}

export function parseForget(message: string): Intent | undefined {
  const [first] = passagesOf(message.slice(0, MAX_REQUEST_LENGTH + 1));
  if (!first?.typed || first.text.length > MAX_REQUEST_LENGTH) return undefined;
  const sentence = withoutClosing(tidy(first.text));
  const whole = withoutLeadIn(sentence);
  const later = message.slice(first.text.length).trim();
  if (matchesAny(EVERYTHING, whole)) {
    return saysMore(later) || JUST_SAID.test(whole) ? undefined : forgetEverything(whole);
  }

  const [asked, afterthought] = splitAfterthought(sentence);
  // Alone, 忘记 is as often "I forgot". After a please it can only be a request.
  const words = withoutLeadIn(withoutClosing(asked).replace(/(?<=请|帮我)忘记/, '忘掉'));
  const request = splitRest(words);
  const plain = phraseOf(NAMES_A_MEMORY, request.head);
  // The words before a phrase can hide where it ends: "what I said about caching and rewrite the loader".
  const named = splitRest(plain ?? phraseOf(MAY_NAME_A_MEMORY, request.head) ?? '');
  const rest = [named.rest, request.rest, afterthought, later].filter(saysMore).join(' ') || undefined;
  if (plain ? FOR_A_WHILE.test(whole) : rest || matchesAny(NOT_A_MEMORY, named.head)) return undefined;
  const phrase = withoutFiller(named.head);
  if (POINTS_AT_THE_CHAT.test(phrase)) return undefined;
  const ambiguous = !plain || (MAY_GO_ON.test(phrase) && !/^["“]/.test(plain));
  return { kind: 'forget', phrase, rest, ambiguous: ambiguous || undefined };
}

export function parseForgetCommand(argument: string): Intent {
  if (argument.length > MAX_REQUEST_LENGTH) return { kind: 'forget', phrase: argument };
  const text = withoutClosing(tidy(argument));
  const everything =
    /^(?:--)?all(?: (?:--)?personal)?$/i.test(text) ||
    matchesAny(EVERYTHING, `forget ${text}`) ||
    matchesAny(EVERYTHING, `忘掉${text}`);
  return everything ? forgetEverything(text) : { kind: 'forget', phrase: withoutFiller(text) || text };
}

/** "Actually, forget that." Only the chat can tell whether "that" is a memory. */
export function takesBack(message: string): boolean {
  return (
    message.length <= MAX_REQUEST_LENGTH &&
    TAKES_BACK.test(withoutLeadIn(withoutClosing(tidy(message.trim()))))
  );
}
