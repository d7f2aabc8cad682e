import { FileSearch, LoaderCircle } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatItem } from '../../../shared/chat.ts';
import { Fold } from '../../ui/fold.tsx';
import { revealHidden } from '../../ui/format.ts';
import { Reply } from '../reply.tsx';
import { describeRun, runFoldId } from './runs.ts';
import { ToolCall } from './tool-call.tsx';

/** A run of reads, lists and searches as one line, which unfolds to the calls and the reasoning between them. */
export function RunView({ first, run }: { first: ChatItem; run: ChatItem[] }): ReactNode {
  const calls = run.filter((item) => item.kind === 'tool');
  const running = calls.find(({ status }) => status === 'running');
  const failures = calls.filter(({ status }) => status === 'failed').length;
  return (
    <Fold
      id={runFoldId(first)}
      summary={
        <>
          {running ? <LoaderCircle className="spin" role="img" aria-label="Running" /> : <FileSearch />}
          <span className="truncate">{describeRun(calls)}</span>
          {failures > 0 && <span className="tag">{failures} failed</span>}
          {running && <span className="tool-subject truncate">{revealHidden(running.subject)}</span>}
        </>
      }
    >
      <div>
        {run.map((item) => {
          if (item.kind === 'tool') return <ToolCall key={item.id} item={item} />;
          return item.kind === 'assistant' && <Reply key={item.id} item={item} />;
        })}
      </div>
    </Fold>
  );
}
