import { type ReactNode, useSyncExternalStore } from 'react';
import { formatAge } from '../ui/format.ts';

const MINUTE = 60_000;
const WEEK = 7 * 24 * 60 * MINUTE;

function everyMinute(tick: () => void): () => void {
  const timer = setInterval(tick, MINUTE);
  return () => clearInterval(timer);
}

/** An age for a week, then the day, then the year. */
function shortDate(iso: string): string {
  const date = new Date(iso);
  if (!(Date.now() - date.getTime() >= WEEK)) return formatAge(iso);
  const thisYear = date.getFullYear() === new Date().getFullYear();
  return date.toLocaleDateString(
    undefined,
    thisYear ? { month: 'short', day: 'numeric' } : { year: 'numeric' },
  );
}

export function ChatDate({ iso }: { iso: string }): ReactNode {
  const text = useSyncExternalStore(everyMinute, () => shortDate(iso));
  return (
    <time dateTime={iso} className={text.length > 3 ? 'day' : undefined}>
      {text}
    </time>
  );
}
