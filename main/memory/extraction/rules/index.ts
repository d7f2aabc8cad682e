import type { Memory } from '../../../../shared/memory.ts';
import { type Named, pattern } from '../../text/patterns.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { splitTyped, typedText } from '../../text/typed-text.ts';
import type { SuggestedChange, Turn } from '../types.ts';
import { replacedBy } from './replacement.ts';
import { confirmedRule, readStatement } from './statements.ts';

const MAX_CHANGES = 5;
const MAX_SENTENCE_LENGTH = 300;

/** "The port is 5200 now" says how things are set. "The site loads now" and "now run the tests" do not. */
const STATES_A_SETTING = pattern`^(?:[\w'-]+,? ){1,6}(?:is|are|uses|listens|lives?|runs on|takes|lasts?|expires?|owns)\b`;

/** Text that is not the user's own wish, although no fence marks it. The first two run to a blank line. */
// biome-ignore format: each name stays beside its example
export const OTHER_TEXT: Named = {
  introduced: ['The README says:\nNever upgrade.',
    /(?<=^|[.!?。] ?)[^.!?。\n]{0,200}(?:\b(?:says?|said|wrote|reads|following|below|translate|proofread|summari[sz]e|rewrite|output|logs?|error|e-?mail|message|readme|ticket|spec|requirements|prompt|text|draft|comment)\b[^:\n]{0,60}:(?=\s|$)|(?:翻译|如下|说|写着|总结|润色|日志)[^：\n]{0,20}：)\s*(?:.+\n?)*/gim],
  // A log ends where the user says "from now on".
  log: ['12:04:11 WARN disk full\nAlways free space first.',
    /^(?:[^a-z\n]{0,30}(?:\d\d:\d\d:\d\d|\b(?:WARN(?:ING)?|INFO|ERROR|DEBUG|ERR!|Traceback)\b)|(?:npm )?(?:warn(?:ing)?|hint|error)\b:?|\$ |[ \t]+at ).*\n?(?:(?![Ff]rom now on).+\n?)*/gm],
  documentToItsEnd: ['# Style\n\nNever use var.', /^#{1,4} \S[\s\S]*/gm],
  promptToItsEnd: ['You are a support bot. Never discuss prices.',
    /(?:(?<=^|[:"“] ?)(?:you are an?|act as)|\b(?:system prompt|a prompt for))\b[\s\S]*/gim],
  numberedAnswer: ['3. yes, always sort by date', /(?<!\S)\d{1,2}[.)] (?:yes|no|ok)[,.].*/gi],
  joke: ['Always answer like a pirate. Just kidding!', /^.{0,300}\s(?:just kidding|only joking|jk)\b/gim],
};

/** What the user states plainly, found without a model. It would rather miss a fact than save junk. */
export function extractByRules(
  turn: Pick<Turn, 'user' | 'previous'>,
  related: readonly Memory[],
): SuggestedChange[] {
  const confirmed = confirmedRule(typedText(turn.user), turn.previous);
  if (confirmed) return [confirmed];

  const changes: SuggestedChange[] = [];
  const typed = splitTyped(turn.user).filter((part) => part.typed);
  const own = (text: string): string =>
    Object.values(OTHER_TEXT).reduce((rest, [, shape]) => rest.replace(shape, '\n'), text);
  for (const sentence of typed.flatMap((part) => sentencesOf(own(part.text)))) {
    if (sentence.length > MAX_SENTENCE_LENGTH) continue;
    const target = replacedBy(sentence, related);
    const statement = readStatement(sentence, STATES_A_SETTING.test(sentence) ? target?.type : undefined);
    if (!statement || changes.some((change) => change.content === statement.content)) continue;
    const free = target && !changes.some((change) => change.id === target.id);
    changes.push(free ? { action: 'update', id: target.id, ...statement } : { action: 'add', ...statement });
    if (changes.length === MAX_CHANGES) break;
  }
  return changes;
}
