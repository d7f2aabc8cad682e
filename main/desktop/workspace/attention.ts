import type { ChatNews } from '../../../shared/chat-info.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import type { ListedChat } from './listed-chat.ts';

/** It leaves the app, and may show on a locked screen, so it holds no reply, command or error. */
export interface ChatNotice {
  chatId: string;
  title: string;
  body: string;
}

const WORDING: Record<ChatNews, string> = {
  finished: 'Finished',
  failed: 'Failed',
  'needs-approval': 'Waiting for your approval',
};

/** Which chat the user has in sight. Any other that has news gets a mark and a notification, until it is seen. */
export class Attention {
  /** Set once there is a window. It returns what withdraws the notification. */
  notify: (notice: ChatNotice) => () => void = () => () => {};
  #view: { selected?: ListedChat; onChatPage: boolean; focused: boolean } = {
    onChatPage: true,
    focused: true,
  };
  readonly #withdrawals = new Map<ListedChat, () => void>();

  viewChanged(change: { selected?: ListedChat; onChatPage?: boolean; focused?: boolean }): void {
    this.#view = { ...this.#view, ...change };
    const chat = this.#inSight();
    if (!chat) return;
    this.withdraw(chat);
    chat.markUnseen(undefined);
  }

  report(chat: ListedChat, news: ChatNews, projectName: string): void {
    if (chat === this.#inSight()) return;
    // A question is marked for as long as it waits, seen or not.
    if (news !== 'needs-approval') chat.markUnseen(news);
    this.withdraw(chat);
    const body = `${WORDING[news]} in ${projectName}`;
    this.#withdrawals.set(
      chat,
      this.notify({ chatId: chat.saved.id, title: redactSecrets(chat.title), body }),
    );
  }

  withdraw(chat: ListedChat): void {
    this.#withdrawals.get(chat)?.();
    this.#withdrawals.delete(chat);
  }

  #inSight(): ListedChat | undefined {
    const { selected, onChatPage, focused } = this.#view;
    return onChatPage && focused ? selected : undefined;
  }
}
