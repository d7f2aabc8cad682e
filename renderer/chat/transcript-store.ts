import { create } from 'zustand';
import type { ChatItem } from '../../shared/chat.ts';
import { messageOf } from '../../shared/errors.ts';
import { request } from '../app/request.ts';
import { restoreDraft } from './composer/drafts.ts';
import { withItem } from './turns.ts';

interface ItemEvent {
  chatId: string;
  item: ChatItem;
  beforeId?: string;
}

/** Only the open chat is held. Others run on in the main process, and are loaded when shown. */
interface OpenChat {
  chatId?: string;
  /** Absent until it has loaded. */
  items?: ChatItem[];
  /** Events that overtook the load. */
  early: ItemEvent[];
  error?: string;
}

export const useTranscript = create<OpenChat>(() => ({ early: [] }));

export function receiveItem(event: ItemEvent): void {
  const { chatId, items, early } = useTranscript.getState();
  if (event.chatId !== chatId) return;
  useTranscript.setState(items ? { items: withItem(items, event) } : { early: [...early, event] });
}

/** Items left here would show for a moment when the chat is next opened, and use up a jump to a place in it. */
export function closeTranscript(): void {
  useTranscript.setState({ early: [] }, true);
}

export async function loadTranscript(chatId: string): Promise<void> {
  useTranscript.setState({ chatId, early: [] }, true);
  try {
    const loaded = await request('chat.load', { chatId });
    restoreDraft(chatId, loaded.draft, loaded.draftImages);
    const open = useTranscript.getState();
    if (open.chatId !== chatId || open.items) return;
    useTranscript.setState({ items: open.early.reduce(withItem, loaded.items), early: [] });
  } catch (error) {
    if (useTranscript.getState().chatId === chatId) useTranscript.setState({ error: messageOf(error) });
  }
}
