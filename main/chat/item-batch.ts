import type { ChatItem } from '../../shared/chat.ts';

export interface ItemBatch {
  put(item: ChatItem, beforeId?: string): void;
  flush(): void;
}

export function isLive(item: ChatItem): boolean {
  return 'status' in item && (item.status === 'streaming' || item.status === 'running');
}

/** Passes on a growing item at most once an interval, and every other item at once, all in order. */
export function batchItems(intervalMs: number, deliver: ItemBatch['put']): ItemBatch {
  const pending = new Map<string, ChatItem>();
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    const items = [...pending.values()];
    pending.clear();
    for (const item of items) deliver(item);
  }

  function put(item: ChatItem, beforeId?: string): void {
    if (isLive(item)) {
      pending.set(item.id, item);
      timer ??= setTimeout(flush, intervalMs);
      return;
    }
    flush();
    deliver(item, beforeId);
  }

  return { put, flush };
}
