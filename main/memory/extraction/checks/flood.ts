import * as z from 'zod';
import { parseJsonAs } from '../../../platform/json.ts';
import { checksum } from '../../store/wording.ts';
import { marksChange, soundsLasting } from '../../text/cues.ts';
import { pattern } from '../../text/patterns.ts';
import { FINITE_VERB, FROM_NOW_ON, OPENERS, VERB } from '../../text/phrases.ts';
import type { ExtractionContext } from '../context.ts';
import type { CheckedChange, Job } from '../job.ts';
import { isDoubtful } from '../rules/doubts.ts';
import { extractByRules } from '../rules/index.ts';

/** About one message in twenty-five holds something lasting, so a good model seldom gets this far. */
const MAX_WEAK_TURNS = { inOneChat: 3, inAll: 6 };
const FLOOD =
  'The model suggests something for nearly every message. A larger one, or the on-device rules, would do better.';
const RULE = pattern`^${OPENERS}(?:always|never|${FROM_NOW_ON})`;
const STATEMENT = pattern`^(?!(?:it|this|that|can|${VERB})\b).*${FINITE_VERB}`;

/** The user says that a stored fact has changed, or it is worded so plainly that the on-device rules would keep it too. */
const isSure = ({ content, quote = '', target }: CheckedChange): boolean =>
  (target !== undefined && marksChange(quote) && !isDoubtful(quote)) ||
  (RULE.test(quote) && !isDoubtful(quote)) ||
  extractByRules({ user: `${quote}\n${content}` }, []).length > 0;
/** A bug report can sound so too ("it always crashes"), so this is not enough once a chat is flooded. */
const isLikely = ({ content, quote = '', target }: CheckedChange): boolean =>
  target !== undefined ||
  (soundsLasting(quote) && !isDoubtful(quote)) ||
  (STATEMENT.test(content) && !isDoubtful(content));

/** The chat of each recent turn from which this model suggested nothing convincing, oldest first. */
async function weakTurnsOf({ collection }: ExtractionContext, file: string): Promise<string[]> {
  const bytes = await collection.state.read(file);
  return parseJsonAs(new TextDecoder().decode(bytes), z.array(z.string())) ?? [];
}

/**
 * Keeps a model that suggests something for every message from filling the chat and the memory. From a limit on,
 * only a plain rule or fact is saved. The rest waits in Review, and gets no line in the chat. The count is on disk,
 * since `tacit ask` and the hooks start a process for every turn. Call it under the lock.
 */
export async function holdBackFlood(
  context: ExtractionContext,
  { provider, chatId = context.ownChatId }: Job,
  changes: CheckedChange[],
  foundNothing: boolean,
): Promise<CheckedChange[]> {
  if (provider === undefined) return changes;
  const file = `weak-turns/${checksum(provider)}.json`;
  const turns = await weakTurnsOf(context, file);
  const keep = (kept: string[]): Promise<void> =>
    context.collection.state.writeCache(file, JSON.stringify(kept.slice(-2 * MAX_WEAK_TURNS.inAll)));
  // Halved and not cleared, because even the weakest model finds nothing now and then.
  if (foundNothing && turns.length > 0) await keep(turns.slice(Math.ceil(turns.length / 2)));
  const convinces = changes.some((one) => !one.doubt && (isSure(one) || isLikely(one)));
  if (changes.length > 0 && !convinces) await keep([...turns, chatId]);

  const inThisChat = turns.filter((id) => id === chatId).length;
  if (inThisChat < MAX_WEAK_TURNS.inOneChat && turns.length < MAX_WEAK_TURNS.inAll) return changes;
  return changes.map((one) =>
    !one.doubt && isSure(one) ? one : { ...one, doubt: one.doubt ?? FLOOD, quiet: true },
  );
}
