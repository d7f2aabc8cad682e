import type { EarlierCalls, GuardedCall } from '../../../shared/guard.ts';
import { guardedCallOf } from '../../agent/permissions/guarding.ts';
import { attempt } from '../../platform/attempt.ts';
import { inSlices } from '../../platform/pacing.ts';
import { SavedChat } from './saved-chat.ts';

const MAX_SHOWN = 5;

/** The commands and edits in a project's stored chats that a guard would have stopped. */
export async function earlierCalls(
  dir: string,
  wouldStop: (call: GuardedCall) => Promise<boolean>,
  exceptItemId?: string,
): Promise<EarlierCalls> {
  const calls: EarlierCalls['calls'] = [];
  await inSlices(SavedChat.idsIn(dir), async (chatId) => {
    for (const item of attempt(() => SavedChat.peek(dir, chatId)?.readItems().items) ?? []) {
      if (item.kind !== 'tool' || item.id === exceptItemId) continue;
      const call = guardedCallOf(item);
      if (call && (await wouldStop(call)))
        calls.push({ chatId, itemId: item.id, at: item.at, subject: item.subject });
    }
  });
  return { calls: calls.sort((a, b) => b.at.localeCompare(a.at)).slice(0, MAX_SHOWN), total: calls.length };
}
