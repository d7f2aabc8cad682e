import './guards.css';
import { type ReactNode, useEffect, useState } from 'react';
import type { GuardRule } from '../../shared/guard.ts';
import { attempt } from '../app/app-store.ts';
import { showChat } from '../app/navigation.ts';
import { useQuery } from '../app/request.ts';
import { Button } from '../ui/button.tsx';
import { count, formatMoment, revealHidden } from '../ui/format.ts';

const LINE_LENGTH = 200;
/** The answer reads every chat, so it waits for a pause in the typing. */
const PAUSE_MS = 400;

/** What a guard would have done in this project's chats, so that one which is too wide shows before it is set. */
export function EarlierCalls(asked: {
  projectId: string;
  rule: GuardRule;
  exceptItemId?: string;
}): ReactNode {
  const typed = JSON.stringify(asked.rule);
  const [settled, setSettled] = useState(typed);
  useEffect(() => {
    const timer = setTimeout(setSettled, PAUSE_MS, typed);
    return () => clearTimeout(timer);
  }, [typed]);
  const { data, error } = useQuery('memory.earlierCalls', settled === typed ? asked : null);
  if (!data || error) return null;
  const other = asked.exceptItemId ? 'other ' : '';
  if (data.total === 0)
    return <p className="muted small">It matches no {other}call in this project's chats.</p>;
  return (
    <div className="muted small">
      <p>It would have stopped {count(data.total, `${other}call`)} in this project's chats:</p>
      <ul className="earlier-calls" aria-label="Calls that it would have stopped">
        {data.calls.map(({ chatId, itemId, at, subject }) => (
          <li key={itemId}>
            <code className="truncate">{revealHidden(subject.slice(0, LINE_LENGTH))}</code>
            <Button look="link" onClick={() => attempt(showChat({ chatId, itemId }))}>
              {formatMoment(at)}
            </Button>
          </li>
        ))}
      </ul>
    </div>
  );
}
