import { pattern, plainApostrophes } from '../../text/patterns.ts';
import { FROM_NOW_ON, ONE_OFF } from '../../text/phrases.ts';
import { sentencesOf } from '../../text/sentences.ts';
import type { SuggestedChange } from '../types.ts';

const MAX_ANSWER_LENGTH = 80;
const YES_FOR_GOOD = pattern`^(?:yes|yeah|yep|sure|exactly|correct)\b(?:[\s,.!]|please|exactly|like that|do (?:that|it|so)|and)*(?:every time|always|${FROM_NOW_ON})(?:[\s,.!]|please|do (?:that|it|so))*$`;
const OFFER = pattern`^(?:(?:shall|should) I|(?:do you want|would you like|want) me to) (?:always )?(?<action>[^?]{8,160})\?$`;
const NOT_A_RULE = pattern`${ONE_OFF}|\b(?:or|it|that|this|them|now)\b`;

/** "Shall I make one commit per change?" — "Yes, every time." A bare yes is for this once. */
export function confirmedRule(typed: string, previous: string | undefined): SuggestedChange | undefined {
  if (!previous || typed.length > MAX_ANSWER_LENGTH || !YES_FOR_GOOD.test(typed)) return undefined;
  const question = sentencesOf(previous.slice(-400)).at(-1) ?? '';
  const action = OFFER.exec(plainApostrophes(question))?.groups?.action;
  if (!action || NOT_A_RULE.test(action)) return undefined;
  return { action: 'add', type: 'feedback', content: `Always ${action}.`, quote: typed };
}
