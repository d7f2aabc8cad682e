import type { ChatItem } from '../../../shared/chat.ts';
import type { MemoryRef } from '../../../shared/memory.ts';
import { changesOf } from '../../../shared/receipts.ts';
import type { Intent } from '../../memory/intents/types.ts';
import { isOnlyRequest, parseIntent, takesBack } from '../../memory/requests.ts';
import type { Chat } from '../chat.ts';
import { currentModel } from '../chat-model.ts';

/** "Actually, forget that", with the memories that the turn before it saved. */
interface TakeBack {
  kind: 'take-back';
  refs: MemoryRef[];
}

export interface MemoryRequest {
  intent: Intent | TakeBack;
  /** The message is more than the request, or may be, so the model gets all of it. */
  alsoForModel: boolean;
}

function savedIn(turn: readonly ChatItem[]): MemoryRef[] {
  return turn.flatMap((item) =>
    item.kind === 'receipt'
      ? changesOf(item.receipt).flatMap(({ action, ref }, index) =>
          ref && action !== 'removed' && action !== 'forgotten' && !item.undone?.includes(index) ? [ref] : [],
        )
      : [],
  );
}

/** The memory request in a message that is about to join the chat, if there is one. */
export function readRequest(chat: Chat, text: string): MemoryRequest | undefined {
  if (chat.memoryState() === 'on' && takesBack(text)) {
    const items = chat.transcript.items();
    const lastTurn = items.slice(items.findLastIndex(({ kind }) => kind === 'user'));
    const refs = savedIn(lastTurn);
    // If the model spoke in that turn, "that" may as well be what it said.
    const alsoForModel = lastTurn.some(({ kind }) => kind === 'assistant');
    if (refs.length > 0) return { intent: { kind: 'take-back', refs }, alsoForModel };
  }
  const intent = parseIntent(text);
  if (!intent) return undefined;
  // With no model, words that only might be meant for one need no answer beside the receipt.
  const unanswerable = !intent.rest && !currentModel(chat);
  return { intent, alsoForModel: !isOnlyRequest(intent) && !unanswerable };
}
