import { type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { count, formatNumber } from './format.ts';

interface LongListProps<Item> {
  items: readonly Item[];
  /** How many are shown at first, and added by each click. */
  step?: number;
  className?: string;
  /** Renders an `li` with a key. */
  children(item: Item, index: number): ReactNode;
}

/** A list that is usually short and must stay quick when it is not. */
export function LongList<Item>({ items, step = 30, className, children }: LongListProps<Item>): ReactNode {
  const [shown, setShown] = useState(step);
  if (items.length === 0) return null;
  return (
    <ul className={className}>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <li className="show-more">
          <Button look="link" onClick={() => setShown(shown + step)}>
            Show more ({formatNumber(items.length - shown)})
          </Button>
        </li>
      )}
    </ul>
  );
}

/** Laying out a megabyte of text would freeze the window, so the rest waits for a click. */
export function LongText({ text, limit = 4_000 }: { text: string; limit?: number }): ReactNode {
  const [shown, setShown] = useState(limit);
  if (text.length <= shown) return text;
  return (
    <>
      {text.slice(0, shown)}…{' '}
      <Button look="link" onClick={() => setShown(shown * 8)}>
        Show more ({count(text.length - shown, 'character')})
      </Button>
    </>
  );
}
