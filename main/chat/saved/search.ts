// The stored chats of one project, as search reads them.

import type { ChatItem } from '../../../shared/chat.ts';
import { isMemoryTool } from '../../agent/tools/memory.ts';
import type { ChatSource, ChatText, Passage } from '../../memory/chats/types.ts';
import { attempt } from '../../platform/attempt.ts';
import { hadMemory } from '../memory/exchange.ts';
import { SavedChat } from './saved-chat.ts';

/** No tool output, which is long and may be anyone's text, and no call that holds a memory's words. */
function wordsOf(item: ChatItem): Pick<Passage, 'speaker' | 'text'> | undefined {
  if (item.kind === 'user') return { speaker: 'User', text: item.text };
  if (item.kind === 'assistant' && item.text) return { speaker: 'Assistant', text: item.text };
  if (item.kind !== 'tool' || isMemoryTool(item.name)) return undefined;
  const reason = item.denialReason ? `: ${item.denialReason}` : '';
  return {
    speaker: 'Tool call',
    text: item.subject + (item.status === 'denied' ? ` (denied${reason})` : ''),
  };
}

function textOf(chat: SavedChat): ChatText {
  const { title, paused } = chat.details;
  const passages: Passage[] = [];
  let turn = { turnId: '', withMemory: false };
  for (const item of chat.readItems().items) {
    const words = wordsOf(item);
    if (!words) continue;
    const own = item.kind === 'user' ? { turnId: item.id, withMemory: !paused && hadMemory(item) } : turn;
    // A command that is sent during a turn does not end it.
    if (item.kind === 'user' && !(item.steering && item.forModel === '')) turn = own;
    passages.push({ chatId: chat.id, itemId: item.id, at: item.at, ...words, ...own });
  }
  const [first] = passages;
  const isRenamed = first && !first.text.toLowerCase().includes(title.replace(/…$/, '').toLowerCase());
  if (isRenamed) passages.push({ ...first, text: title, turnId: '', withMemory: false });
  return { title, passages };
}

/** One chat that cannot be read must not hide the others. Opening it says what is wrong. */
export function chatsIn(dir: string): ChatSource {
  return {
    ids: () => SavedChat.idsIn(dir),
    version: (id) => attempt(() => SavedChat.versionOf(dir, id)) ?? '',
    read: (id) =>
      attempt(() => {
        const chat = SavedChat.peek(dir, id);
        return chat && textOf(chat);
      }),
  };
}
