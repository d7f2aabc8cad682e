import type { MemoryType } from '../../../../shared/memory.ts';
import { classify } from '../../text/classify.ts';
import { pattern, plainApostrophes } from '../../text/patterns.ts';
import { OPENERS } from '../../text/phrases.ts';
import type { SuggestedChange } from '../types.ts';
import { isDoubtful } from './doubts.ts';
import { FORMS } from './forms.ts';

const LIST_MARK = String.raw`(?:[-*•]\s+|\d{1,2}[.)]\s+)?`;
const LABEL =
  '(?:(?:note|rule|house rule|convention|remember|just so you know|as you know|in general|generally)[,:] )?';
/** "No" opens a rule as well as an answer: "No default exports". */
const OPENING = pattern`^${LIST_MARK}(?!no \w)${OPENERS}${LABEL}|^${LIST_MARK}`;
/** The task that a sentence goes on to: "We use Vitest, so convert this file". */
const TASK_AFTER = pattern`(?:[,;]| [-–—]) (?:(?:so|and) )?(?:(?:now|please|can you|could you) .*|\w+ (?:this|these|it)\b.*(?<=(?:so|and) \w+ (?:this|these|it)\b.*))$|[，；](?:现在|请|帮我|把这).*$`;

/**
 * The fact that one sentence states, in the user's words. One that replaces a stored fact needs no
 * known form, and is of that fact's type if it has none.
 */
export function readStatement(
  sentence: string,
  replacedType?: MemoryType,
): Omit<SuggestedChange, 'action'> | undefined {
  const plain = plainApostrophes(sentence);
  const start = OPENING.exec(plain)?.[0].length ?? 0;
  const task = TASK_AFTER.exec(plain.slice(start));
  const ends = task ? [start + task.index, plain.length] : [plain.length];
  for (const end of ends) {
    const text = plain.slice(start, end);
    const stated = FORMS.find(({ shape }) => shape.test(text))?.type ?? replacedType;
    if (!stated || isDoubtful(text)) continue;
    const quote = sentence.slice(start, end);
    const type = stated === 'project' && classify(text) === 'reference' ? 'reference' : stated;
    return { type, content: quote, quote };
  }
  return undefined;
}
