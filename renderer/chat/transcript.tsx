import './items.css';
import { defaultRangeExtractor, type Range, useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, LoaderCircle } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { ChatItem } from '../../shared/chat.ts';
import type { ChatInfo } from '../../shared/chat-info.ts';
import { useNavigation } from '../app/navigation.ts';
import { IconButton } from '../ui/button.tsx';
import { unfold } from '../ui/fold.tsx';
import { ChatContext } from './chat-context.ts';
import { FileViewer } from './files/file-viewer.tsx';
import { ItemView } from './item-view.tsx';
import { rowsOf, runFoldId } from './tools/runs.ts';
import { useTranscript } from './transcript-store.ts';
import { givenTo, indexOfPlace, retryPoint } from './turns.ts';
import { useFollowing } from './use-following.ts';

/** A chat up to this long is rendered whole, so that selecting and screen readers reach all of it. */
const SHORT_CHAT = 60;
const NO_ITEMS: ChatItem[] = [];

const ANNOUNCEMENTS: Record<ChatInfo['activity'], string> = {
  idle: 'Ready',
  running: 'Working',
  'needs-approval': 'Waiting for your approval',
};

/** In pixels. A guess that is far too low would render many more rows in one go than fit the view. */
function estimateHeight(item: ChatItem | undefined): number {
  if (item?.kind === 'assistant') return 30 + Math.round(Math.min(item.text.length, 20_000) / 3);
  return item?.kind === 'user' ? 60 + Math.round(Math.min(item.text.length, 4_000) / 4) : 30;
}

/** The latest items stay rendered out of view: a streaming reply is dear to rebuild, and a question holds typed text. */
function withLatest(range: Range): number[] {
  const latest = [range.count - 3, range.count - 2, range.count - 1].filter((index) => index >= 0);
  return [...new Set([...defaultRangeExtractor(range), ...latest])].sort((a, b) => a - b);
}

export function Transcript({ chat }: { chat: ChatInfo }): ReactNode {
  const items = useTranscript((open) => (open.chatId === chat.id && open.items) || NO_ITEMS);
  const rows = useMemo(() => rowsOf(items), [items]);
  const scroller = useRef<HTMLDivElement>(null);
  const [foundId, setFoundId] = useState<string>();
  const { following, follow } = useFollowing(scroller);
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.item.id ?? index, [rows]),
    estimateSize: (index) => estimateHeight(rows[index]?.item),
    initialOffset: () => rows.reduce((height, { item }) => height + estimateHeight(item), 0),
    overscan: rows.length <= SHORT_CHAT ? SHORT_CHAT : 3,
    rangeExtractor: withLatest,
    paddingStart: 8,
    paddingEnd: 40,
  });

  // On opening, and on sending from further up.
  const lastMessageId = items.findLast((item) => item.kind === 'user')?.id;
  useLayoutEffect(() => follow(true), [follow, lastMessageId]);

  const jump = useNavigation((navigation) => navigation.jump);
  useEffect(() => {
    if (jump?.chatId !== chat.id || items.length === 0) return;
    useNavigation.setState({ jump: undefined });
    const place = indexOfPlace(items, jump);
    const index = rows.findLastIndex((row) => row.index <= place);
    const [found, row] = [items[place], rows[index]];
    if (!found || !row) return;
    unfold(found.id);
    unfold(runFoldId(row.item));
    setFoundId(row.item.id);
    follow(false);
    list.scrollToIndex(index, { align: 'start' });
  }, [jump, chat.id, items, rows, list, follow]);

  const { id: chatId, projectId, memory } = chat;
  const context = useMemo(() => ({ chatId, projectId, memory }), [chatId, projectId, memory]);
  const retryId = chat.activity === 'idle' ? retryPoint(items) : undefined;

  return (
    <ChatContext value={context}>
      <section
        ref={scroller}
        className="transcript"
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        // A line that is unfolded must stay under the pointer.
        onClickCapture={({ target }) => (target as Element).closest('summary') && follow(false)}
      >
        <div className="transcript-items" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, key, start }) => {
            const row = rows[index];
            return (
              row && (
                <div
                  key={key}
                  ref={list.measureElement}
                  data-index={index}
                  className={row.item.id === foundId ? 'item found' : 'item'}
                  style={{ transform: `translateY(${start}px)` }}
                >
                  <ItemView
                    item={row.item}
                    run={row.run}
                    given={givenTo(items, row.index)}
                    canRetry={(row.run?.at(-1) ?? row.item).id === retryId}
                  />
                </div>
              )
            );
          })}
          {chat.activity === 'running' && (
            <div className="working line" aria-hidden>
              <LoaderCircle className="spin" />
              Working…
            </div>
          )}
        </div>
      </section>
      <FileViewer />
      <span className="for-screen-readers" role="status">
        {ANNOUNCEMENTS[chat.activity]}
      </span>
      {!following && (
        <div className="to-end">
          <IconButton look="plain" icon={ArrowDown} label="Scroll to the end" onClick={() => follow(true)} />
        </div>
      )}
    </ChatContext>
  );
}
