// Where a request ends and the rest of its message begins.
import { PLEASANTRIES } from '../text/lexicon.ts';
import { anyOf, pattern, plainApostrophes } from '../text/patterns.ts';
import { VERB } from '../text/phrases.ts';
import { sentencesOf } from '../text/sentences.ts';
import { splitTyped } from '../text/typed-text.ts';
import {
  type ClauseKind,
  FOR_THE_TASK,
  isAboutTheTask,
  isOrder,
  isTask,
  isVerdict,
  kindOf,
  mayHoldTask,
  opensWithVerb,
  opensWithWork,
  PLAIN_REQUEST,
  SPEAKS_IN_GENERAL,
  STANDING,
  steersTheChat,
} from './clauses.ts';
import { isCourtesy, MAX_REQUEST_LENGTH, withoutClosing } from './courtesies.ts';
import type { Remainder } from './types.ts';

/** A fact is far shorter than this, so the rest cannot start later. */
export const EXAMINED_LENGTH = 8_000;

/** A typed sentence, or a whole block of pasted text. */
export interface Passage {
  text: string;
  start: number;
  typed: boolean;
}

const LIST_ITEM = /^(?:[-*•]|\d+[.)])\s/;
/** "To release, bump the version. Tag it." The orders that follow are steps, not tasks. */
const OPENS_PROCEDURE = pattern`^(?:to \w[^,]{0,60},|first\b)|\bsteps\b`;
/** "When CI is red, rerun the job" is one rule. */
const SETS_A_CONDITION = pattern`(?:^|[,:] )(?:if|when(?:ever)?|before|after|unless|every time)\b[^,]*$|如果|每次|[时前后]$`;
/** "In tests, …", "when CI is red, …": too short to hold a fact, so that must follow the comma. */
const LEADS_IN = pattern`^(?:first|to \w+|(?:for|in|on|before|after)(?: [^\s,]+){1,2}|(?:if|when(?:ever)?|unless)(?: [^\s,]+){1,4})$`;
/** "to release, bump the version and tag it", "for hotfixes we branch, test and tag" */
const MAY_OPEN_A_SERIES = pattern`^(?:to|first|for|in|on) `;
/** "we squash and delete the branch" and "always lint and fix the warnings" have one subject for both verbs. */
const SHARES_ITS_SUBJECT = pattern`\b(?:we|I|you|they|must|should|to|always|never)\b|^${VERB}\b`;
/** "we use UTC" tells how things are, so a piece of work after it is no second habit. */
const TELLS_A_STATE = pattern`\b(?:we|I|they)(?:'re|'m|(?: always| never| only)? (?:use|prefer|like|are|am|have)) \S`;
/** "Vite", "the CDN", "Node 22", "Google Cloud" */
const NAME = String.raw`(?:(?:the|an?|\d+) )?[!-+\--~]+(?: [A-Z\d][^\s,]*)*`;
const ONE_NAME = new RegExp(`^${NAME}$`);
/** The end of a series: "Tailwind", "Redis for carts". */
const LAST_NAME = new RegExp(`^${NAME}(?: (?:for|as|in) ${NAME})?$`);
/** The middle of a series: "Vite, Vitest and Tailwind". */
const MORE_NAMES = new RegExp(`^${NAME}(?:, ${NAME})*,? (?:and|or) `);
/** "not per order", "because npm hoists", "we never rebase" */
const SURELY_CARRIES_ON = pattern`^(?:(?:not|never|except|unless|because|instead of|rather than|e\.g|i\.e|(?:we|I) (?:always|never|only|use|prefer))\b|不是|不要用|别用|除了|因为|比如)`;
/** "add that to Cart.tsx", "run it now" */
const POINTS_AT_THE_WORK = pattern`^\S+ (?:that|this)\b|\bnow$`;

/** Code and quotations are matched only so that the joints inside them are passed over. */
const JOINT = new RegExp(
  anyOf(
    '`[^`]*`|"[^"]*"',
    '(?<consequence>(?:[,;]| [-–—]|(?<!\\b(?:is|are|not|ever|do))) so(?! that| far| on\\b),? |，(?=所以))',
    '(?<pause>(?:[,;]| [-–—]+) (?:and |but )?(?:then )?|[，；—]|,(?=[^ -~])| 并且?|(?<=[一-鿿]) (?=[一-鿿]))',
    `(?<and> (?:and then|and|then|but(?: first)?|&|(?<!\\b(?:we|I|they) )now(?= ${VERB} )) )`,
  ),
  'gi',
);

export function passagesOf(text: string): Passage[] {
  const passages: Passage[] = [];
  let position = 0;
  for (const { text: part, typed } of splitTyped(text)) {
    for (const passage of typed ? sentencesOf(part) : [part.trim()]) {
      const start = text.indexOf(passage, position);
      passages.push({ text: passage, start, typed });
      position = start + passage.length;
    }
  }
  return passages;
}

/** Cutting a fact short loses what the user asked to keep, so this takes a plain sign. */
function startsTask(before: string, joint: Record<string, string>, after: string): boolean {
  if (PLAIN_REQUEST.test(after.split(/[,，]/, 1)[0] ?? '')) return true;
  if (SETS_A_CONDITION.test(before) || LEADS_IN.test(before)) return false;
  if (joint.pause && isVerdict(after.split(/[,，]/, 1)[0] ?? '')) return true;
  // In a series of orders, "lint, test the build and push", the next one is no task.
  const inSeries = opensWithVerb(before) || MAY_OPEN_A_SERIES.test(before);
  // After "the first build always fails", "retry" is the point of the fact.
  if (!inSeries && !joint.and && !STANDING.test(before) && steersTheChat(after)) return true;
  if (kindOf(after) !== 'chat') return false;
  if (joint.and && SHARES_ITS_SUBJECT.test(before)) return TELLS_A_STATE.test(before) && opensWithWork(after);
  if (inSeries) return isTask(after);
  if (SPEAKS_IN_GENERAL.test(after) && !isTask(after) && !FOR_THE_TASK.test(after)) return false;
  if (joint.pause?.startsWith(';')) return opensWithVerb(after);
  return joint.consequence ? isAboutTheTask(after) : isOrder(after) || opensWithWork(after);
}

/** Keeping words from the model loses them too. Remarks cannot be listed, so this lists what is surely none. */
function staysInFact(before: string, joint: Record<string, string>, after: string): boolean {
  if (POINTS_AT_THE_WORK.test(after)) return false;
  const kind = kindOf(after);
  if (kind === 'rule' || (kind === 'statement' && SURELY_CARRIES_ON.test(after))) return true;
  // "dev and staging share a database" has not yet said anything at its "and".
  if (joint.and ? ONE_NAME.test(before) : LEADS_IN.test(before)) return true;
  if (opensWithVerb(after) || PLEASANTRIES.has(after.toLowerCase())) return false;
  return MORE_NAMES.test(after) || (/and|&/.test(joint.and ?? joint.pause ?? '') && LAST_NAME.test(after));
}

/** Where a sentence turns to the model: "the API returns cents, so divide by 100 in total()". */
function turnIn(sentence: string): { end: number; next: number } | 'unsure' | undefined {
  let unsure = sentence.length > MAX_REQUEST_LENGTH;
  for (const { 0: joint, index, groups = {} } of sentence.slice(0, MAX_REQUEST_LENGTH).matchAll(JOINT)) {
    const [before, after] = [sentence.slice(0, index), withoutClosing(sentence.slice(index + joint.length))];
    if (!(groups.consequence || groups.pause || groups.and) || !after || isCourtesy(after)) continue;
    if (startsTask(before, groups, after)) return { end: index, next: index + joint.length };
    unsure ||= !staysInFact(before, groups, after);
  }
  return unsure ? 'unsure' : undefined;
}

/** How a passage stands to the fact that the passages before it make up. */
function kindAfter(fact: string, { text, typed }: Passage): ClauseKind {
  const announced = /[:：]\s*$/.test(fact);
  if (!typed) return announced ? 'rule' : /(?:[.!?。！？]|\n\s*\n)\s*$/.test(fact) ? 'chat' : 'statement';
  const line = fact.endsWith('\n') ? text : fact.slice(fact.lastIndexOf('\n') + 1) + text;
  const inList = LIST_ITEM.test(line.trimStart()) && (LIST_ITEM.test(fact) || /[:：][ \t\r]*\n/.test(fact));
  if (inList) return PLAIN_REQUEST.test(text) || isTask(text) ? 'statement' : 'rule';
  if (announced) return 'statement';
  const kind = kindOf(text);
  if (/\n\s*\n\s*$/.test(fact)) return kind === 'rule' ? kind : 'chat';
  const isStep = OPENS_PROCEDURE.test(fact) && !PLAIN_REQUEST.test(text);
  return kind === 'chat' && isStep ? 'statement' : kind;
}

/** Parts a fact, which may run over several sentences, from what the message goes on to say to the model. */
export function splitRest(text: string): { head: string } & Remainder {
  const examined = plainApostrophes(text.slice(0, EXAMINED_LENGTH));
  const passages = passagesOf(examined);
  const cut = (end: number, next = end): { head: string; rest: string } => ({
    head: text.slice(0, end).trim(),
    rest: text.slice(next).trim(),
  });
  let head = text;
  let ambiguous = false;
  /** A statement between a fact and a task is more likely about the task, so it goes with that. */
  let firstStatement: number | undefined;
  for (const [index, passage] of passages.entries()) {
    const { start, typed } = passage;
    if (index > 0 && isCourtesy(text.slice(start))) {
      head = text.slice(0, start).trim();
      break;
    }
    const fact = examined.slice(0, start);
    const kind = index === 0 ? 'rule' : kindAfter(fact, passage);
    if (kind === 'chat') return cut(firstStatement ?? start);
    ambiguous ||= kind === 'statement';
    if (!typed || LIST_ITEM.test(passage.text)) continue;
    if (kind === 'statement' && /[.!。！]\s*$/.test(fact)) firstStatement ??= start;
    const turn = turnIn(passage.text);
    if (typeof turn === 'object') {
      return firstStatement === undefined ? cut(start + turn.end, start + turn.next) : cut(firstStatement);
    }
    ambiguous ||= turn === 'unsure' || mayHoldTask(withoutClosing(passage.text));
  }
  return ambiguous ? { head, ambiguous } : { head };
}
