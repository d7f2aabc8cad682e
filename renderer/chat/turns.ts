import type { ChatItem, UserItem } from '../../shared/chat.ts';
import { placeItem } from '../../shared/chat.ts';
import type { ChatPlace } from '../app/navigation.ts';

export type Given = NonNullable<UserItem['given']>;

export function withItem(
  items: ChatItem[],
  { item, beforeId }: { item: ChatItem; beforeId?: string },
): ChatItem[] {
  const next = [...items];
  placeItem(next, item, beforeId);
  return next;
}

/** The memories that a turn was given, for the turn's last reply only, so that each turn names them once. */
export function givenTo(items: readonly ChatItem[], index: number): Given | undefined {
  if (items[index]?.kind !== 'assistant') return undefined;
  for (let later = index + 1; later < items.length && items[later]?.kind !== 'user'; later++) {
    if (items[later]?.kind === 'assistant') return undefined;
  }
  for (let earlier = index - 1; earlier >= 0; earlier--) {
    const item = items[earlier];
    if (item?.kind === 'user') return item.given;
  }
  return undefined;
}

/** The item of an idle chat that carries Retry: the end of the last turn, if it failed or was stopped. */
export function retryPoint(items: readonly ChatItem[]): string | undefined {
  const last = items.findLast((item) => {
    if (item.kind === 'notice') return item.actions?.includes('retry');
    return item.kind === 'user' ? item.forModel !== '' : item.kind === 'assistant' || item.kind === 'tool';
  });
  // A turn that was stopped while the model had said nothing ends on the message, or on a tool call.
  const answered = last?.kind === 'assistant' && last.status === 'done';
  return answered ? undefined : last?.id;
}

function looseText(text: string): string {
  return text.toLowerCase().replace(/\s+/g, ' ').trim();
}

/** -1 when the chat does not hold the place. */
export function indexOfPlace(items: readonly ChatItem[], { itemId, quote }: ChatPlace): number {
  if (!quote) return items.findIndex(({ id }) => id === itemId);
  const wanted = looseText(quote);
  return items.findIndex((item) => item.kind === 'user' && looseText(item.text).includes(wanted));
}
