import { soundsLasting } from '../../text/cues.ts';
import { pattern } from '../../text/patterns.ts';
import { FINITE_VERB, FROM_NOW_ON, OPENERS, VERB } from '../../text/phrases.ts';
import { ASKED_FIRST, type CheckedChange } from '../job.ts';
import { isDoubtful } from '../rules/doubts.ts';
import { extractByRules } from '../rules/index.ts';

/** About one message in twenty-five holds something lasting, so a good model seldom gets this far. */
const MAX_WEAK_TURNS = 3;
const FLOOD = 'The model suggests something for every message of this chat.';
const RULE = pattern`^${OPENERS}(?:always|never|${FROM_NOW_ON})`;
const STATEMENT = pattern`^(?!(?:it|this|that|can|${VERB})\b).*${FINITE_VERB}`;

const passed = ({ doubt = ASKED_FIRST }: CheckedChange): boolean => doubt === ASKED_FIRST;
const isSure = ({ content, quote = '', target }: CheckedChange): boolean =>
  target !== undefined ||
  (RULE.test(quote) && !isDoubtful(quote)) ||
  extractByRules({ user: `${quote}\n${content}` }, []).length > 0;
/** A bug report can sound so too ("it always crashes"), so this is not enough once a chat is flooded. */
const isLikely = ({ content, quote = '' }: CheckedChange): boolean =>
  (soundsLasting(quote) && !isDoubtful(quote)) || (STATEMENT.test(content) && !isDoubtful(content));

/**
 * Keeps a model that suggests something for every message from filling a chat. `weakTurns` counts its turns
 * with nothing convincing since it last found nothing. From the limit on, only a plain rule or fact is saved.
 * The rest waits in Review, and gets no line in the chat.
 */
export function stemFlood(changes: CheckedChange[], weakTurns: number): [CheckedChange[], weakTurns: number] {
  if (weakTurns >= MAX_WEAK_TURNS) {
    const quiet = (change: CheckedChange): CheckedChange => ({
      ...change,
      doubt: change.doubt ?? FLOOD,
      quiet: true,
    });
    return [changes.map((change) => (passed(change) && isSure(change) ? change : quiet(change))), weakTurns];
  }
  const convinces = changes.some((one) => passed(one) && (isSure(one) || isLikely(one)));
  return [changes, weakTurns + Number(changes.length > 0 && !convinces)];
}
