import type { ReactNode } from 'react';
import { type CatchUpRun, describeOffer } from '../../shared/other-agents.ts';
import { useApp, useMemoryRevision } from '../app/app-store.ts';
import { request, useAction, useQuery } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { count, formatNumber } from '../ui/format.ts';

function summaryOf({ running, read, total, proposals }: CatchUpRun): string {
  const messages =
    running || read < total ? `${formatNumber(read)} of ${count(total, 'message')}` : count(read, 'message');
  return `Read ${messages}, and made ${count(proposals, 'proposal')}${running ? ' so far' : ''}.`;
}

interface CatchUpProps {
  projectId: string;
  /** Makes it one row among others, which shows only when there is something to read. */
  title?: string;
  onReview(): void;
}

function Row(props: CatchUpProps & { run?: CatchUpRun | null; reload(): void }): ReactNode {
  const { projectId, title, onReview, run, reload } = props;
  const settings = useApp((state) => state.settings);
  const action = useAction();
  const isRunning = run?.running === true;
  const query = useQuery('catchUp.offer', run === undefined || isRunning ? null : { projectId });
  const offer = query.data;
  const isOpen = offer !== undefined && offer.messages > 0;
  if (title && !isOpen && !run && !query.error) return null;

  const start = (): Promise<void> =>
    request('catchUp.start', { projectId, provider: offer?.provider, total: offer?.messages ?? 0 }).finally(
      () => {
        reload();
        query.reload();
      },
    );
  return (
    <div className="stack">
      <div className="row">
        <div className="grow">
          {title && <strong>{title}</strong>}
          <p className="muted small" aria-live="polite">
            {run && `${summaryOf(run)} `}
            {offer && (isOpen || !run) && describeOffer(offer, offer.provider)}
            {isOpen &&
              ` Nothing is saved until you accept it.${settings.memory ? '' : ' This turns Memory on.'}`}
            {!offer && !run && !query.error && 'Counting what you typed to Claude Code and Codex here…'}
          </p>
        </div>
        {run && run.proposals > 0 && <Button onClick={onReview}>Review</Button>}
        {isRunning && (
          <Button once onClick={() => action.run(() => request('catchUp.stop', { projectId }))}>
            Stop
          </Button>
        )}
        {isOpen && (
          <Button once busy={action.busy} onClick={() => action.run(start)}>
            {run ? 'Resume' : 'Catch up'}
          </Button>
        )}
      </div>
      {isRunning && <progress aria-label="Catching up" value={run.read} max={run.total} />}
      {offer?.notes.map((note) => (
        <p key={note} className="muted small">
          {note}
        </p>
      ))}
      <Failure of={query.error ? query : { error: action.error ?? run?.failure }} />
    </div>
  );
}

/** The offer to read this project's earlier chats with other agents, and then the progress of that. */
export function CatchUp(props: CatchUpProps): ReactNode {
  // Each batch, and the end, is announced as a change to memory.
  const { data: run, reload } = useQuery('catchUp.run', { projectId: props.projectId }, useMemoryRevision());
  // An offer from before a run must not be shown after it.
  return <Row key={JSON.stringify(run?.running || run)} {...props} run={run} reload={reload} />;
}
