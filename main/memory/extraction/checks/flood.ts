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
/** A model that can find nothing has judgement, so each such turn makes up for this many weak ones. */
const CREDIT_FOR_FINDING_NOTHING = 2;
const TURNS_KEPT = 20;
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

/** A model's telling turns, oldest first: the chat of one with nothing convincing, or null where it found nothing. */
const turnsSchema = z.array(z.string().nullable());

/** How far the weak turns are past the nearer limit, and negative below both. */
function excessOf(turns: z.infer<typeof turnsSchema>, chatId: string): number {
  const count = (id: string | null): number => turns.filter((turn) => turn === id).length;
  const inThisChat = count(chatId) - MAX_WEAK_TURNS.inOneChat;
  const inAll = turns.length - count(null) - MAX_WEAK_TURNS.inAll;
  return Math.max(inThisChat, inAll) - count(null) * CREDIT_FOR_FINDING_NOTHING;
}

/**
 * Keeps a model that suggests something for every message from filling the chat and the memory. From a limit on,
 * only a plain rule or fact is saved. The rest waits in Review: the chat says so at the limit, and is silent past it.
 * The count is on disk, since `tacit ask` and the hooks start a process for every turn. Call it under the lock.
 */
export async function holdBackFlood(
  context: ExtractionContext,
  { provider, chatId = context.ownChatId }: Job,
  changes: CheckedChange[],
  foundNothing: boolean,
): Promise<CheckedChange[]> {
  if (provider === undefined) return changes;
  const { state } = context.collection;
  const file = `weak-turns/${checksum(provider)}.json`;
  const turns = parseJsonAs(new TextDecoder().decode(await state.read(file)), turnsSchema) ?? [];
  const convinces = changes.some((one) => !one.doubt && (isSure(one) || isLikely(one)));
  if (foundNothing || (changes.length > 0 && !convinces)) {
    const recent = [...turns, foundNothing ? null : chatId].slice(-TURNS_KEPT);
    await state.writeCache(file, JSON.stringify(recent));
  }

  const excess = excessOf(turns, chatId);
  if (excess < 0) return changes;
  return changes.map((one) =>
    !one.doubt && isSure(one) ? one : { ...one, doubt: one.doubt ?? FLOOD, quiet: excess > 0 },
  );
}
