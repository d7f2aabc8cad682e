import { soundsLasting } from '../../text/cues.ts';
import { pattern } from '../../text/patterns.ts';
import { FINITE_VERB, FROM_NOW_ON, OPENERS, VERB } from '../../text/phrases.ts';
import type { CheckedChange } from '../job.ts';
import { isDoubtful } from '../rules/doubts.ts';
import { extractByRules } from '../rules/index.ts';

/** About one message in twenty-five holds something lasting, so a good model seldom gets this far. */
const MAX_WEAK_TURNS = 3;
const FLOOD = 'The model suggests something for every message of this chat.';
const RULE = pattern`^${OPENERS}(?:always|never|${FROM_NOW_ON})`;
const STATEMENT = pattern`^(?!(?:it|this|that|can|${VERB})\b).*${FINITE_VERB}`;

/** It changes a stored fact, or is worded so plainly that the on-device rules would keep it too. */
const isSure = ({ content, quote = '', target }: CheckedChange): boolean =>
  target !== undefined ||
  (RULE.test(quote) && !isDoubtful(quote)) ||
  extractByRules({ user: `${quote}\n${content}` }, []).length > 0;
/** A bug report can sound so too ("it always crashes"), so this is not enough once a chat is flooded. */
const isLikely = ({ content, quote = '' }: CheckedChange): boolean =>
  (soundsLasting(quote) && !isDoubtful(quote)) || (STATEMENT.test(content) && !isDoubtful(content));

/**
 * Keeps a model that suggests something for every message from filling a chat. `weakTurns` counts, by chat, its
 * turns with nothing convincing since it last found nothing. From the limit on, only a plain rule or fact is
 * saved. The rest waits in Review, and gets no line in the chat.
 */
export function holdBackFlood(
  changes: CheckedChange[],
  chatId: string | undefined,
  weakTurns: Map<string | undefined, number>,
): CheckedChange[] {
  const count = weakTurns.get(chatId) ?? 0;
  if (count >= MAX_WEAK_TURNS) {
    return changes.map((one) =>
      !one.doubt && isSure(one) ? one : { ...one, doubt: one.doubt ?? FLOOD, quiet: true },
    );
  }
  const convinces = changes.some((one) => !one.doubt && (isSure(one) || isLikely(one)));
  if (changes.length > 0 && !convinces) weakTurns.set(chatId, count + 1);
  return changes;
}
