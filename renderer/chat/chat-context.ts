import { createContext, useContext } from 'react';
import type { ChatInfo } from '../../shared/chat-info.ts';

/** What an item needs to know of its chat. It leaves out what changes with every turn. */
interface ItemSurroundings {
  chatId: string;
  projectId: string;
  memory: ChatInfo['memory'];
}

export const ChatContext = createContext<ItemSurroundings | null>(null);

export function useChat(): ItemSurroundings {
  const chat = useContext(ChatContext);
  if (!chat) throw new Error('An item was rendered outside a transcript.');
  return chat;
}
