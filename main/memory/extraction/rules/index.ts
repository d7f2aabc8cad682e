import type { Memory } from '../../../../shared/memory.ts';
import { pattern } from '../../text/patterns.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { splitTyped, typedText } from '../../text/typed-text.ts';
import type { SuggestedChange, Turn } from '../types.ts';
import { confirmedRule } from './confirmation.ts';
import { replacedBy } from './replacement.ts';
import { readStatement } from './statements.ts';

const MAX_CHANGES = 5;
const MAX_SENTENCE_LENGTH = 300;

/** "The port is 5200 now" says how things are set. "The site loads now" and "now run the tests" do not. */
const STATES_A_SETTING = pattern`^(?:[\w'-]+,? ){1,6}(?:is|are|uses|listens|lives?|runs on|takes|lasts?|expires?|owns)\b`;

/** A line that hands over to someone else's words, or to the terms of a single task. */
const INTRODUCES_OTHER_TEXT =
  /\b(?:says?|said|wrote|reads|following|below|translate|proofread|summari[sz]e|rewrite|rephrase|output|logs?|error|e-?mail|message|readme|ticket|spec|requirements|criteria|prompt|text|draft|comment)\b[^:\n]{0,60}:(?:\s|$)|(?:翻译|如下|说|写着|总结|润色|日志)[^：\n]{0,20}：/i;

/** What the user states plainly, found without a model. It would rather miss a fact than save junk. */
export function extractByRules(
  turn: Pick<Turn, 'user' | 'previous'>,
  related: readonly Memory[],
): SuggestedChange[] {
  const confirmed = confirmedRule(typedText(turn.user), turn.previous);
  if (confirmed) return [confirmed];

  const changes: SuggestedChange[] = [];
  const typed = splitTyped(turn.user).filter((part) => part.typed);
  for (const sentence of typed.flatMap((part) => [...ownSentences(part.text)])) {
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

/** People paste without fences too. What follows "the README says:" is left out, up to the next blank line. */
function* ownSentences(typed: string): Iterable<string> {
  let introduced = false;
  for (const paragraph of typed.split(/\n[ \t\r]*\n\s*/)) {
    const introduction = INTRODUCES_OTHER_TEXT.exec(paragraph);
    const own = introduction
      ? sentencesOf(paragraph.slice(0, introduction.index + 1)).slice(0, -1)
      : sentencesOf(paragraph);
    if (!introduced) yield* own;
    introduced = introduction !== null && /[:：]\s*$/.test(paragraph.slice(-4));
  }
}
