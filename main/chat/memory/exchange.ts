import type { ChatItem, UserItem } from '../../../shared/chat.ts';
import type { Turn } from '../../memory/extraction/types.ts';
import type { Model } from '../../model/types.ts';
import type { ChatContext } from '../types.ts';

function repliesIn(items: readonly ChatItem[]): string[] {
  return items.flatMap((item) => (item.kind === 'assistant' && item.text ? [item.text] : []));
}

/** What was said in the turn that began with this message. No tool output and no reasoning. */
export function exchangeOf(chat: ChatContext, message: UserItem): Turn {
  const items = chat.transcript.items();
  const start = items.findLastIndex((item) => item.id === message.id);
  const earlier = items.findLastIndex((item, index) => index < start && item.kind === 'user');
  const earlierMessage = items[earlier];
  // Only a turn that had memory on has `given`, and no other turn may be mined.
  const earlierIsOpen =
    earlierMessage?.kind === 'user' &&
    earlierMessage.given !== undefined &&
    !chat.pausedSince(earlierMessage);
  return {
    user: message.text,
    assistant: repliesIn(items.slice(start)).join('\n\n'),
    previous: earlierIsOpen ? repliesIn(items.slice(earlier, start)).at(-1) : undefined,
    startedAt: message.at,
    chatId: chat.id,
    turnId: message.id,
  };
}

/** Queues a completed turn for extraction, if the chat and the settings allow it. */
export async function queueExtraction(
  chat: ChatContext,
  message: UserItem,
  model: Model | undefined,
): Promise<void> {
  const { project } = chat;
  const { extraction } = await project.memory();
  if (chat.memoryState() !== 'on' || project.host.settings().saveMode === 'when-told') return;
  await extraction.enqueue({ ...exchangeOf(chat, message), provider: project.models.extractorFor(model) });
  // With no model only the on-device rules can run. They take a moment, and the next message should find their facts.
  if (!model) await extraction.idle();
}
