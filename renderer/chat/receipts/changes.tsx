import {
  Brain,
  CircleAlert,
  Clock,
  Eraser,
  Hand,
  KeyRound,
  type LucideIcon,
  ShieldCheck,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReceiptItem } from '../../../shared/chat.ts';
import type { ChangeStatus, ExtractionOutcome, MemoryChange } from '../../../shared/memory.ts';
import { useMemoryRevision } from '../../app/app-store.ts';
import { showSettings } from '../../app/navigation.ts';
import { useQuery } from '../../app/request.ts';
import { GuardOf } from '../../guards/guard-notes.tsx';
import { Failure } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { Finding } from '../../ui/finding.tsx';
import { count, formatNumber } from '../../ui/format.ts';
import { LongList, LongText } from '../../ui/long-content.tsx';
import { useChat } from '../chat-context.ts';
import { ReceiptButton } from './receipt-parts.tsx';

const ACTIONS: Record<MemoryChange['action'], { label: string; icon: LucideIcon }> = {
  saved: { label: 'Saved', icon: Brain },
  merged: { label: 'Already remembered', icon: Brain },
  updated: { label: 'Updated', icon: Brain },
  removed: { label: 'Moved to history', icon: Eraser },
  forgotten: { label: 'Forgotten', icon: Eraser },
  proposed: { label: 'Needs your approval', icon: Hand },
};

const MAX_LISTED_FORGOTTEN = 5;

interface ChangeProps {
  change: MemoryChange;
  index: number;
  status?: ChangeStatus;
  undone: boolean;
}

function labelOf({ change, status, undone }: ChangeProps): string {
  if (undone) return change.action === 'proposed' ? 'Rejected' : change.ofGuard ? 'Guard undone' : 'Undone';
  if (change.ofGuard) return 'Guarded';
  if (status?.accepted) return 'Accepted';
  if (change.action === 'proposed' && !status?.waiting) return 'Proposed';
  if (change.action === 'saved' && change.ref?.scope === 'personal') return 'Saved for all projects';
  if (change.scope === 'personal') return 'Forgotten from personal memory, for all projects';
  return ACTIONS[change.action].label;
}

function Change(props: ChangeProps): ReactNode {
  const { change, index, status, undone } = props;
  const Icon = change.ofGuard ? ShieldCheck : ACTIONS[status?.accepted ? 'saved' : change.action].icon;
  const gone = status && !status.text && !status.accepted && !undone && change.action !== 'forgotten';
  return (
    <li className={undone || gone ? 'change past' : 'change'}>
      <Icon />
      <div className="prose">
        <strong>{labelOf(props)}</strong>{' '}
        {change.ofGuard && change.ref && !undone ? (
          <GuardOf memory={change.ref} />
        ) : (
          status?.text && (
            <span>
              <LongText text={status.text} limit={400} />
            </span>
          )
        )}
        {gone && (change.action === 'proposed' ? 'and no longer waiting' : 'and no longer stored')}
        <Finding evidence={status?.evidence} />
        {status?.previous && !undone && (
          <p className="muted small">
            Was: <LongText text={status.previous} limit={400} />
          </p>
        )}
      </div>
      {status?.waiting && (
        <>
          <ReceiptButton look="link" does={{ type: 'decide', index, accept: true }}>
            Accept
          </ReceiptButton>
          <ReceiptButton look="link" does={{ type: 'decide', index, accept: false }}>
            Reject
          </ReceiptButton>
        </>
      )}
      {status?.canUndo && !undone && (
        <ReceiptButton look="link" does={{ type: 'undo', index }}>
          Undo
        </ReceiptButton>
      )}
    </li>
  );
}

interface ChangesProps {
  item: ReceiptItem;
  changes: MemoryChange[];
}

function useStatuses({ item, changes }: ChangesProps): { data?: ChangeStatus[]; error?: string } {
  const { projectId, memory } = useChat();
  const asks = memory !== 'off' && changes.length > 0;
  const revision = useMemoryRevision() + (item.undone?.length ?? 0);
  return useQuery('memory.describe', asks ? { projectId, changes } : null, revision);
}

export function Changes(props: ChangesProps): ReactNode {
  const { changes } = props;
  const isBulk =
    changes.length > MAX_LISTED_FORGOTTEN && changes.every(({ action }) => action === 'forgotten');
  return isBulk ? <AllForgotten {...props} /> : <EachChange {...props} />;
}

/** One line and one Undo, however many went. They can be undone until the same quit, so a few speak for all. */
function AllForgotten({ item, changes }: ChangesProps): ReactNode {
  const sample = useStatuses({ item, changes: changes.slice(0, MAX_LISTED_FORGOTTEN) });
  const back = item.undone?.length ?? 0;
  const kind = changes.every(({ scope }) => scope === 'personal') ? 'personal ' : '';
  return (
    <>
      <div className={back > 0 ? 'change past' : 'change'}>
        <Eraser />
        <div className="prose">
          <strong>{back > 0 ? 'Brought back' : 'Forgotten'}</strong>{' '}
          {count(back || changes.length, `${kind}memory`, `${kind}memories`)}
        </div>
        {back === 0 && sample.data?.some(({ canUndo }) => canUndo) && (
          <ReceiptButton look="link" does={{ type: 'undo' }}>
            Undo
          </ReceiptButton>
        )}
      </div>
      <Failure of={sample} />
    </>
  );
}

function EachChange({ item, changes }: ChangesProps): ReactNode {
  const statuses = useStatuses({ item, changes });
  const undoable =
    statuses.data?.filter(({ canUndo }, index) => canUndo && !item.undone?.includes(index)) ?? [];
  return (
    <>
      <LongList items={changes} step={10}>
        {(change, index) => (
          <Change
            key={index}
            change={change}
            index={index}
            status={statuses.data?.[index]}
            undone={item.undone?.includes(index) ?? false}
          />
        )}
      </LongList>
      {undoable.length > 1 && (
        <div className="row">
          <ReceiptButton look="link" does={{ type: 'undo' }}>
            Undo all {formatNumber(undoable.length)}
          </ReceiptButton>
        </div>
      )}
      <Failure of={statuses} />
    </>
  );
}

export function Extraction({ item, outcome }: { item: ReceiptItem; outcome: ExtractionOutcome }): ReactNode {
  if (outcome.state === 'waiting') {
    return (
      <p className="line small">
        <Clock />
        <span className="prose">Memory will look at this turn later. {outcome.reason}</span>
      </p>
    );
  }
  if (outcome.state === 'failed') {
    return (
      <p className="line small danger-text">
        <CircleAlert />
        <span className="prose">
          Nothing was saved from this turn, because extraction failed. {outcome.reason}{' '}
          <Button look="link" onClick={() => showSettings('General')}>
            Change how facts are saved
          </Button>
        </span>
      </p>
    );
  }
  return (
    <>
      <Changes item={item} changes={outcome.changes} />
      {outcome.secretSkipped && (
        <p className="line small">
          <KeyRound />
          Something in this turn looked like a secret, and was kept out of memory.
        </p>
      )}
    </>
  );
}
