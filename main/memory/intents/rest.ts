import { anyOf, pattern, plainApostrophes } from '../text/patterns.ts';
import { EVERY_TIME, FROM_NOW_ON } from '../text/phrases.ts';
import { sentencesOf } from '../text/sentences.ts';
import { splitTyped } from '../text/typed-text.ts';
import { VERB } from '../text/verbs.ts';

/** Verbs that start a piece of work. "Use", "run" and "keep" more often carry on a fact. */
const TASK_VERB = anyOf(
  'fix|implement|refactor|debug|investigate|explain|show|tell|help|find|figure out|look (?:at|into)|continue',
  'add|write|create|update|rename|remove|delete|convert|rewrite|review|summari[sz]e|generate|finish|change|list',
  'install|set up|migrate|upgrade|move|replace|make(?! sure)|build|start|open|check',
);
const CHINESE_TASK = '(?:帮我|帮忙|给我|修复|修一下|改一下|看一下|看看|继续|实现|解释|把.{1,30}[改修删加换])';

const TURNS_TO_WORK = anyOf(
  `(?:(?:ok(?:ay)?|and|so),? )?(?:now|next|anyway|meanwhile|with that(?: in mind)?),? (?:please |let's |go )?${VERB}\\b`,
  "(?:(?:now|also|and|then),? )?(?:(?:can|could|would|will) you\\b|let's\\b|go ahead\\b)",
  `(?:(?:also|and|then|so),? ){0,2}please (?!note\\b)[a-z]`,
  `(?:现在|接下来|然后|顺便|另外|再|那)[，,]?请?(?:${CHINESE_TASK}|跑一下|写一?个)|请?(?:帮我|帮忙)`,
);
const REQUEST = pattern`^${TURNS_TO_WORK}`;
const BARE_TASK = pattern`^(?:(?:(?:also|and|then|so),? ){0,2}(?:${TASK_VERB} (?:the|this|that|these|those|my|our|an?|it|me|us|why|what|how|\S+[./]\w)|run the\b.{0,30}(?:again|now)|continue\W*$)|请?${CHINESE_TASK})`;
const STANDING = pattern`${EVERY_TIME}|${FROM_NOW_ON}|\b(?:if|when|unless|first|only|otherwise)\b|如果|的时候|[之以]?前先`;
const ANOTHER_FACT = pattern`\b(?:remember|memori[sz]e|in mind|(?:don't|do not) forget|a note of|to (?:your )?memory)\b|记住|记一下|记下`;
const COURTESY = pattern`^(?:thanks|thank you|thx|cheers|ok(?:ay)?|got it|understood|right|please|will you|can you do that|谢谢|好吗|明白了?吗|记住了吗)[.!?。！？]*$`;
const OPENS_WITH_ORDER = pattern`^(?:(?:to|first,?) )?${VERB}\b|\bsteps?\b|:|：`;

/** A request that shares its sentence with the fact: "…, and fix the cart test". */
const JOINED_REQUEST = pattern`${anyOf(
  `[,;] (?:and |so )?(?=now,? (?:please )?${VERB}\\b|(?:can|could) you )`,
  `(?:[,;] (?:and |so )?then|[,;] and|[,;] so|(?<!\\bwe .{0,60}) and(?: then)?) (?=(?:please )?${TASK_VERB} (?:the|this|that|my|me|an?)\\b)`,
  `[，,；;](?=(?:现在|接下来|然后|顺便|再)请?${CHINESE_TASK}|请?帮我)`,
)}`;

interface Split {
  head: string;
  rest?: string;
}

/** A fact is far shorter than this, so a request cannot start later. */
export const EXAMINED_LENGTH = 8_000;

/** Parts a fact, which may run over several sentences, from what the message goes on to ask of the model. */
export function splitRest(text: string): Split {
  const examined = plainApostrophes(text.slice(0, EXAMINED_LENGTH));
  const sentences = typedSentences(examined);
  // After an order, more orders are the steps of one procedure.
  const procedure = OPENS_WITH_ORDER.test(sentences[0]?.text ?? '');
  for (const [index, { text: sentence, start }] of sentences.entries()) {
    if (start > 0 && index === sentences.length - 1 && COURTESY.test(sentence)) {
      if (start + sentence.length === text.length) return { head: text.slice(0, start).trim() };
    } else if (start > 0 && asksForWork(sentence, procedure)) {
      return { head: text.slice(0, start).trim(), rest: text.slice(start) };
    }
    const joint = procedure ? undefined : JOINED_REQUEST.exec(sentence);
    if (joint && !STANDING.test(sentence)) {
      const at = start + joint.index;
      return { head: text.slice(0, at).trim(), rest: text.slice(at + joint[0].length) };
    }
  }
  return { head: text };
}

function asksForWork(sentence: string, procedure: boolean): boolean {
  if (ANOTHER_FACT.test(sentence) || /^(?:[-*•]|\d+[.)])\s/.test(sentence)) return false;
  if (/[?？]$/.test(sentence)) return true;
  if (/^(?:now|next)\b/i.test(sentence) && REQUEST.test(sentence)) return true;
  if (STANDING.test(sentence)) return false;
  return REQUEST.test(sentence) || (!procedure && BARE_TASK.test(sentence));
}

/** The sentences outside pasted text, each with its place in the whole. */
export function typedSentences(text: string): { text: string; start: number }[] {
  const found: { text: string; start: number }[] = [];
  let offset = 0;
  for (const part of splitTyped(text)) {
    let position = 0;
    for (const sentence of part.typed ? sentencesOf(part.text) : []) {
      position = part.text.indexOf(sentence, position);
      found.push({ text: sentence, start: offset + position });
      position += sentence.length;
    }
    offset += part.text.length;
  }
  return found;
}
