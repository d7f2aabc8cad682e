import type { ChatItem, UserItem } from '../../../shared/chat.ts';
import type { Turn } from '../../memory/extraction/types.ts';
import type { Chat } from '../chat.ts';

const MAX_EARLIER = 20;
const EARLIER_LENGTH = 2_000;

/** Only a message that had memory on has `given`, or with no model, has been `heard`. */
export function hadMemory({ given, heard, withoutMemory }: UserItem): boolean {
  return !withoutMemory && (given !== undefined || heard !== undefined);
}

function repliesIn(items: readonly ChatItem[]): string[] {
  return items.flatMap((item) => (item.kind === 'assistant' && item.text ? [item.text] : []));
}

function upTo(items: readonly ChatItem[], ends: (message: UserItem) => boolean): readonly ChatItem[] {
  const end = items.findIndex((item) => item.kind === 'user' && ends(item));
  return end < 0 ? items : items.slice(0, end);
}

/**
 * What the user typed, as extraction takes it: this message, and then the reason for each call that they denied
 * before their next one. No tool output and no reasoning.
 */
export function exchangesOf(chat: Chat, message: UserItem): [Turn, ...Turn[]] {
  const items = chat.transcript.items();
  const start = items.findLastIndex((item) => item.id === message.id);
  const [before, after] = [items.slice(0, start), items.slice(start + 1)];
  const messagesBefore = before.filter((item) => item.kind === 'user');
  const open = messagesBefore.filter(hadMemory);
  const last = messagesBefore.at(-1);
  const lastIsOpen = last && hadMemory(last) && !chat.pausedSince(last);
  const earlier = (messages: UserItem[]): string[] =>
    messages.slice(-MAX_EARLIER).map(({ text }) => text.slice(0, EARLIER_LENGTH));

  const own: Turn = {
    user: message.text,
    assistant: repliesIn(upTo(after, ({ steering }) => !steering)).join('\n\n'),
    previous: lastIsOpen ? repliesIn(before.slice(before.indexOf(last))).at(-1) : undefined,
    earlier: earlier(open),
    startedAt: message.at,
    chatId: chat.id,
    turnId: message.id,
  };
  const denials = upTo(after, ({ steering, forModel }) => !steering || forModel !== '').flatMap(
    (call): Turn[] => {
      if (call.kind !== 'tool' || !call.denialReason) return [];
      const denied = { denied: `${call.name} ${call.subject}`, startedAt: call.at, turnId: call.id };
      return [
        {
          user: call.denialReason,
          assistant: '',
          earlier: earlier([...open, message]),
          chatId: chat.id,
          ...denied,
        },
      ];
    },
  );
  return [own, ...denials];
}
