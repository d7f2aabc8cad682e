import type { MemoryType } from '../../../../shared/memory.ts';
import { classify } from '../../text/classify.ts';
import { pattern, plainApostrophes } from '../../text/patterns.ts';
import { FROM_NOW_ON, ONE_OFF, OPENERS } from '../../text/phrases.ts';
import { sentencesOf } from '../../text/sentences.ts';
import type { SuggestedChange } from '../types.ts';
import { isDoubtful } from './doubts.ts';
import { FORMS } from './forms.ts';

const LIST_MARK = String.raw`(?:[-*•]\s+|\d{1,2}[.)]\s+)?`;
const LABEL =
  '(?:(?:(?:note|rule|convention|remember)(?=[,:])|just so you know|as you know|in general|sorry|I meant?)[,:]? ){0,2}';
/** "No" opens a rule as well as an answer: "No default exports". */
const OPENING = pattern`^${LIST_MARK}(?!no \w)${OPENERS}${LABEL}|^${LIST_MARK}`;
/** People run a fact about themselves on from something else: "that won't run, I'm on Windows". */
const RUN_ON = /(?:[,;]|\.\.| [-–—]| and| but| because| btw) (?=(?:I|im|my|we|our)\b)|，(?=我)/gi;
/** What follows these is imagined or quoted: "if it fails, we deploy by hand". */
const FRAMED = /\b(?:if|when|once|after|before|unless|then|say|reads?)\b|["“:：]|如果|要是/i;
/** The task that a sentence goes on to: "We use Vitest, so convert this file". */
const TASK_AFTER = pattern`(?:[,;]| [-–—]) (?:(?:so|and) )?(?:(?:now|please|can you|could you) .*|\w+ (?:this|these|it)\b.*(?<=(?:so|and) \w+ (?:this|these|it)\b.*))$|[，；](?:现在|请|帮我|把这).*$`;

function typeOfForm(text: string): MemoryType | undefined {
  const types = Object.keys(FORMS) as MemoryType[];
  return types.find((type) => Object.values(FORMS[type]).some(([, shape]) => shape.test(text)));
}

/**
 * The fact that one sentence states, in the user's words. One that replaces a stored fact needs no
 * known form, and is of that fact's type if it has none.
 */
export function readStatement(
  sentence: string,
  replacedType?: MemoryType,
): Omit<SuggestedChange, 'action'> | undefined {
  const plain = plainApostrophes(sentence);
  const runOns = [...plain.matchAll(RUN_ON)].map(({ index, 0: joint }) => index + joint.length);
  const opening = OPENING.exec(plain)?.[0].length ?? 0;
  for (const start of [opening, ...runOns]) {
    const lead = plain.slice(opening, start);
    if (FRAMED.test(lead) || isDoubtful(lead)) break;
    const task = TASK_AFTER.exec(plain.slice(start));
    for (const end of task ? [start + task.index, plain.length] : [plain.length]) {
      const text = plain.slice(start, end);
      const stated = typeOfForm(text) ?? (lead ? undefined : replacedType);
      if (!stated || isDoubtful(text)) continue;
      const quote = sentence.slice(start, end);
      const type = stated === 'project' && classify(text) === 'reference' ? 'reference' : stated;
      return { type, content: quote, quote };
    }
  }
  return undefined;
}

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
