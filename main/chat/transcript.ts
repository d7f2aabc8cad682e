import { randomUUID } from 'node:crypto';
import type { ChatItem, NoticeItem, UserItem } from '../../shared/chat.ts';
import { placeItem } from '../../shared/chat.ts';
import { TacitError } from '../../shared/errors.ts';
import type { ExtractionOutcome } from '../../shared/memory.ts';
import type { Receipt } from '../../shared/receipts.ts';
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

  /** Changes a message as it is now, which a copy from before an `await` may no longer be. */
  amend(messageId: string, change: Partial<UserItem>): void {
    const message = this.get(messageId);
    if (message?.kind === 'user') this.put({ ...message, ...change });
  }

  /** The latest turn's messages for the model: the one that began it, then those that steered it. */
  lastTurn(): UserItem[] {
    const messages = this.#items
      .filter((item) => item.kind === 'user')
      .filter(({ forModel }) => forModel !== '');
    return messages.slice(
      Math.max(
        messages.findLastIndex(({ steering }) => !steering),
        0,
      ),
    );
  }

  /** What Undo and Redo did since the last message that the model was sent, in words for it. Empty if nothing. */
  undoNote(): string {
    const since = this.#items.findLast((item) => item.kind === 'user' && item.attachments)?.at ?? '';
    const files = this.#items.flatMap((item) =>
      item.kind === 'changes' && (item.undoneAt ?? '') > since ? item.files : [],
    );
    const pathsThatAre = (undone: boolean): string =>
      files.flatMap((file) => (file.undone === undone ? file.path : [])).join(', ');
    const [undone, redone] = [pathsThatAre(true), pathsThatAre(false)];
    return [
      undone && `The user undid your changes to: ${undone}`,
      redone && `The user brought back your changes to: ${redone}`,
    ]
      .filter(Boolean)
      .join('\n');
  }

  addReceipt(turnId: string, receipt: Receipt): void {
    this.put({ ...this.stamp(), kind: 'receipt', turnId, receipt });
  }

  addNotice(level: NoticeItem['level'], text: string, actions?: NoticeItem['actions']): void {
    this.put({ ...this.stamp(), kind: 'notice', level, text, actions });
  }

  /** Takes a message and what follows out of the chat. Changes to files and to memory stand, so their Undo stays. */
  setAsideFrom(messageId: string): void {
    const start = this.#items.findIndex(({ id, kind }) => id === messageId && kind === 'user');
    if (start < 0) throw new TacitError('not-found', 'That message is no longer part of this chat.');
    const stands = (item: ChatItem): boolean =>
      item.kind === 'changes' ||
      (item.kind === 'receipt' && ['changes', 'extraction'].includes(item.receipt.type));
    const later = this.#items.slice(start);
    this.put(
      { ...this.stamp(), kind: 'set-aside', items: later.filter((item) => !stands(item)) },
      later.find(stands)?.id,
    );
  }

  /** A turn has one such receipt. It goes under that turn, however far the chat has moved on. */
  showExtraction(turnId: string, outcome: ExtractionOutcome): void {
    const turn = this.#items.findLastIndex((item) => item.id === turnId);
    if (turn < 0) return;
    const nextTurn = this.#items.slice(turn + 1).find((item) => item.kind === 'user');
    const receipt: Receipt = { type: 'extraction', outcome };
    this.put({ ...this.stamp(), id: `${turnId}-extraction`, kind: 'receipt', turnId, receipt }, nextTurn?.id);
  }

  stamp(): { id: string; at: string } {
    return { id: randomUUID(), at: this.#clock().toISOString() };
  }
}
