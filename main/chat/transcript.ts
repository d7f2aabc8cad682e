import { randomUUID } from 'node:crypto';
import type { ChatItem, NoticeItem, Receipt, UserItem } from '../../shared/chat.ts';
import { placeItem } from '../../shared/chat.ts';
import type { ExtractionOutcome } from '../../shared/memory.ts';
import type { Transcript } from '../agent/types.ts';
import type { Clock } from '../platform/clock.ts';

/** A chat's items, in order. Whoever shows or stores them hears of each change. */
export class ChatTranscript implements Transcript {
  readonly #items: ChatItem[];
  readonly #clock: Clock;
  readonly #onItem: (item: ChatItem, beforeId?: string) => void;

  constructor(items: ChatItem[], clock: Clock, onItem: (item: ChatItem, beforeId?: string) => void) {
    this.#items = [...items];
    this.#clock = clock;
    this.#onItem = onItem;
  }

  items(): readonly ChatItem[] {
    return this.#items;
  }

  get(id: string): ChatItem | undefined {
    return this.#items.findLast((item) => item.id === id);
  }

  put(item: ChatItem, beforeId?: string): void {
    this.#onItem(item, beforeId);
    placeItem(this.#items, item, beforeId);
  }

  lastUser(): UserItem | undefined {
    return this.#items.findLast((item) => item.kind === 'user');
  }

  addUser(fields: Pick<UserItem, 'text' | 'forModel'>): UserItem {
    const item: UserItem = { ...this.#stamp(), kind: 'user', ...fields };
    this.put(item);
    return item;
  }

  addReceipt(turnId: string, receipt: Receipt): void {
    this.put({ ...this.#stamp(), kind: 'receipt', turnId, receipt });
  }

  addNotice(level: NoticeItem['level'], text: string, actions?: NoticeItem['actions']): void {
    this.put({ ...this.#stamp(), kind: 'notice', level, text, actions });
  }

  /** A turn has one such receipt. It goes under that turn, however far the chat has moved on. */
  showExtraction(turnId: string, outcome: ExtractionOutcome): void {
    const turn = this.#items.findLastIndex((item) => item.id === turnId);
    if (turn < 0) return;
    const nextTurn = this.#items.slice(turn + 1).find((item) => item.kind === 'user');
    const receipt: Receipt = { type: 'extraction', outcome };
    this.put(
      { ...this.#stamp(), id: `${turnId}-extraction`, kind: 'receipt', turnId, receipt },
      nextTurn?.id,
    );
  }

  #stamp(): { id: string; at: string } {
    return { id: randomUUID(), at: this.#clock().toISOString() };
  }
}
