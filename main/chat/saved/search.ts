import { setImmediate } from 'node:timers/promises';
import type { ChatItem } from '../../../shared/chat.ts';
import type { ChatMatch } from '../../../shared/ipc.ts';

const MAX_MATCHES = 50;
const MAX_PER_CHAT = 5;

interface SearchableChat {
  id: string;
  title: string;
  project: string;
  items(): readonly ChatItem[];
}

function excerptAround(text: string, word: string): string {
  const start = Math.max(0, text.toLowerCase().indexOf(word) - 40);
  return (start > 0 ? '…' : '') + text.slice(start, start + 160).replace(/\s+/g, ' ');
}

/** Messages that hold every word of the query, and chats whose title does. */
export async function searchChats(chats: SearchableChat[], query: string): Promise<ChatMatch[]> {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const [first] = words;
  if (!first) return [];
  const holdsAll = (text: string): boolean => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };

  const matches: ChatMatch[] = [];
  for (const { id, title, project, items } of chats) {
    const messages = items().filter((item) => item.kind === 'user' || item.kind === 'assistant');
    const hits = messages.filter((item) => holdsAll(item.text)).slice(-MAX_PER_CHAT);
    for (const item of hits.length === 0 && holdsAll(title) ? messages.slice(0, 1) : hits) {
      matches.push({ chatId: id, itemId: item.id, title, project, excerpt: excerptAround(item.text, first) });
    }
    if (matches.length >= MAX_MATCHES) break;
    await setImmediate();
  }
  return matches;
}
