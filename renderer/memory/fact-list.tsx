import { useVirtualizer } from '@tanstack/react-virtual';
import { Check, Pin, ShieldCheck } from 'lucide-react';
import {
  type KeyboardEvent,
  type MouseEvent,
  memo,
  type ReactNode,
  useEffect,
  useId,
  useRef,
  useState,
} from 'react';
import { isLive } from '../../shared/guard.ts';
import { type MemoryRow, refKey } from '../../shared/memory.ts';
import { ownIndexLine } from '../../shared/memory-labels.ts';
import { AGENT_NAMES, agentOf } from '../../shared/other-agents.ts';
import { TYPE_LABELS } from '../app/labels.ts';
import { formatAge } from '../ui/format.ts';
import { optionId } from '../ui/option-list.tsx';
import { usePage } from './page-store.ts';
import type { Rows } from './use-rows.ts';

const ROW_HEIGHT = 54;
const LINE_LENGTH = 300;
const MOVES: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

const RowContent = memo(function RowContent({ row }: { row: MemoryRow }): ReactNode {
  const agent = agentOf(row.chatId);
  const indexLine = ownIndexLine(row);
  return (
    <>
      <span className="fact-check" title="Select">
        <Check />
      </span>
      <span className="truncate">{row.content.slice(0, LINE_LENGTH)}</span>
      <span className="fact-marks">
        {row.pinned && <Pin role="img" aria-label="Pinned" />}
        {isLive(row) && <ShieldCheck role="img" aria-label="Guarded" />}
        <span>
          {TYPE_LABELS[row.type]} · {formatAge(row.updatedAt)}
        </span>
        {row.scope === 'personal' && <span className="tag accent">personal</span>}
        {agent && <span className="tag">said to {AGENT_NAMES[agent]}</span>}
        {row.byAnotherAgent && !agent && <span className="tag">by another agent</span>}
        {row.counts.caught > 0 && <span className="tag accent">caught {row.counts.caught}</span>}
        {row.counts.repeated > 0 && !row.guard && !row.pinned && (
          <span className="tag warning">said again</span>
        )}
        {row.outdated && <span className="tag warning">may be outdated</span>}
        {row.placement === 'recall' && <span className="tag">left to recall</span>}
        {indexLine && <span className="truncate">Index line: {indexLine.slice(0, LINE_LENGTH)}</span>}
      </span>
    </>
  );
});

interface FactListProps {
  rows: Rows;
  openKey?: string;
  checked: ReadonlyMap<string, unknown>;
  onOpen(row: MemoryRow): void;
  onToggle(row: MemoryRow): void;
  onCheckRange(start: number, end: number): void;
  onForget(row: MemoryRow): void;
}

/** One stop for Tab. Arrows move, Enter opens, Space selects, and Delete forgets. */
export function FactList(props: FactListProps): ReactNode {
  const { rows, openKey, checked, onOpen, onToggle, onCheckRange, onForget } = props;
  const { filter } = usePage();
  const total = rows.total ?? 0;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [cursor, setCursor] = useState(0);
  const active = Math.min(cursor, total - 1);
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const visible = list.getVirtualItems();
  const first = visible[0]?.index ?? 0;

  useEffect(() => rows.lookAt(first), [rows, first]);
  useEffect(() => {
    setCursor(0);
    list.scrollToOffset(0);
  }, [filter, list]);

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows.at(active);
    const move = MOVES[event.key];
    if (move) {
      const next = Math.max(0, Math.min(total - 1, active + move));
      if (event.shiftKey) onCheckRange(Math.min(active, next), Math.max(active, next) + 1);
      setCursor(next);
      list.scrollToIndex(next);
    } else if (event.key === 'a' && (event.ctrlKey || event.metaKey)) onCheckRange(0, total);
    else if (event.key === 'Enter' && row) onOpen(row);
    else if (event.key === ' ' && row) onToggle(row);
    else if (event.key === 'Delete' && row && !event.repeat) onForget(row);
    else return;
    event.preventDefault();
  }

  function onClick(event: MouseEvent, index: number): void {
    const row = rows.at(index);
    if (!row) return;
    const onCheck = (event.target as Element).closest('.fact-check') !== null;
    if (event.shiftKey) onCheckRange(Math.min(active, index), Math.max(active, index) + 1);
    else if (onCheck || event.ctrlKey || event.metaKey) onToggle(row);
    else onOpen(row);
    setCursor(index);
  }

  return (
    <div
      ref={scroller}
      className="fact-list"
      role="listbox"
      tabIndex={0}
      aria-label="Facts"
      aria-multiselectable
      aria-activedescendant={visible.some(({ index }) => index === active) ? optionId(id, active) : undefined}
      onKeyDown={onKeyDown}
    >
      <div style={{ height: list.getTotalSize() }}>
        {visible.map(({ index, start }) => {
          const row = rows.at(index);
          const key = row && refKey(row);
          return (
            // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list holds the focus and takes the keys
            <div
              key={index}
              id={optionId(id, index)}
              role="option"
              className="fact-row"
              style={{ top: start, height: ROW_HEIGHT }}
              aria-selected={key !== undefined && checked.has(key)}
              aria-current={key !== undefined && key === openKey}
              aria-setsize={total}
              aria-posinset={index + 1}
              aria-label={row ? undefined : 'Loading'}
              data-active={index === active}
              onClick={(event) => onClick(event, index)}
            >
              {row && <RowContent row={row} />}
            </div>
          );
        })}
      </div>
    </div>
  );
}
