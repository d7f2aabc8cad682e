import type { UserItem } from '../../../shared/chat.ts';
import { TacitError } from '../../../shared/errors.ts';
import { refOf } from '../../../shared/memory.ts';
import type { MemoryAccess } from '../../agent/types.ts';
import { holdsPhrase, typedText } from '../../memory/open.ts';
import type { Engine } from '../../memory/types.ts';
import type { Chat } from '../chat.ts';
import { userAskedToForget } from './asked-to-forget.ts';
import { exchangesOf } from './exchange.ts';
import { evidenceFor } from './finding.ts';
import { forget } from './requests.ts';

const MAX_RECALLED = 8;

/** The agent's `remember`, `forget` and `recall`. Each change shows the same receipt as the app's own. */
export function memoryTools(
  chat: Chat,
  engine: Engine,
  message: UserItem,
): Pick<MemoryAccess, 'remember' | 'forget' | 'recall'> {
  // A step that was already under way when the user paused still holds these tools.
  const requireOn = (): void => {
    if (chat.memoryState() !== 'on') throw new TacitError('closed', 'Memory is paused in this chat.');
  };
  const turn = chat.transcript.lastTurn().filter(({ withoutMemory }) => !withoutMemory);
  return {
    async remember({ evidence, ...call }) {
      requireOn();
      const quoted = turn
        .flatMap((said) => exchangesOf(chat, said))
        .findLast(({ user }) => holdsPhrase(typedText(user), call.quote));
      const items = chat.transcript.items();
      const sinceTurnBegan = items.slice(items.findLastIndex(({ id }) => id === turn[0]?.id));
      const change = await engine.extraction.suggest(
        { action: 'add', ...call },
        quoted ?? exchangesOf(chat, message)[0],
        evidenceFor(evidence ?? call.quote, sinceTurnBegan),
      );
      chat.transcript.addReceipt(message.id, { type: 'changes', changes: [change] });
      if (change.action === 'proposed') return { output: 'Not saved: it waits for the user to approve it.' };
      return { output: change.action === 'merged' ? 'Already in memory.' : 'Saved.' };
    },
    async forget(query) {
      requireOn();
      const receipt = await forget(engine, query, { mayErase: userAskedToForget(query, message.text) });
      chat.transcript.addReceipt(message.id, receipt);
      if (receipt.type !== 'forget-which') return { output: 'Forgotten.' };
      const asked = receipt.candidates.length > 0;
      return {
        output: asked ? 'Nothing is forgotten yet: the app is asking the user.' : 'No memory matches.',
      };
    },
    async recall(query) {
      requireOn();
      await engine.refresh();
      const found = await engine.recall.search(query, MAX_RECALLED);
      return {
        output: found.length > 0 ? `Found ${found.length}.` : 'No memory matches.',
        memories: found.map(refOf),
      };
    },
  };
}
