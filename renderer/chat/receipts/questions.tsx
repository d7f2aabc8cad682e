import { Eraser, Power } from 'lucide-react';
import type { ReactNode } from 'react';
import { type MemoryRef, refOf } from '../../../shared/memory.ts';
import type { Receipt } from '../../../shared/receipts.ts';
import { useApp } from '../../app/app-store.ts';
import { showPage } from '../../app/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { count } from '../../ui/format.ts';
import { useChat } from '../chat-context.ts';
import { MemoryList, useMemories } from './memory-list.tsx';
import { Answer, ReceiptButton, type ReceiptOf } from './receipt-parts.tsx';

type Question<Type extends Receipt['type']> = ReceiptOf<Type> & { settled: boolean };

const DISMISS = { type: 'dismiss' } as const;
const CONFIRM = { type: 'confirm' } as const;

export function ReplaceOffer({ similar }: { similar: MemoryRef[] }): ReactNode {
  // The model may have settled the question meanwhile.
  const stored = useMemories(similar).memories;
  if (stored.length === 0) return null;
  return (
    <div className="fold-body">
      <MemoryList
        heading="Does it replace an older memory?"
        refs={stored.map(refOf)}
        action={(memory) => (
          <ReceiptButton look="link" does={{ type: 'replace', ref: refOf(memory) }}>
            Replace
          </ReceiptButton>
        )}
      />
      <div className="row">
        <ReceiptButton does={DISMISS}>{stored.length === 1 ? 'Keep both' : 'Keep all'}</ReceiptButton>
      </div>
    </div>
  );
}

export function ForgetWhich({ candidates, besideReply, settled }: Question<'forget-which'>): ReactNode {
  if (candidates.length === 0) {
    return (
      <Answer icon={Eraser} title="No memory matches that, so nothing was forgotten">
        <p>
          Try other words, or{' '}
          <Button look="link" onClick={() => showPage('memories')}>
            look through what is stored
          </Button>
        </p>
      </Answer>
    );
  }
  if (settled) return <Settled>Asked which memory to forget</Settled>;
  const which = candidates.length === 1 ? 'Forget this one?' : 'Which should be forgotten?';
  return (
    <Answer icon={Eraser} title={besideReply ? `Did you mean a memory? ${which}` : which}>
      <MemoryList
        refs={candidates}
        action={(memory) => (
          <ReceiptButton look="link" does={{ type: 'forget', refs: [refOf(memory)] }}>
            Forget
          </ReceiptButton>
        )}
      />
      <div className="row">
        {candidates.length > 1 && (
          <ReceiptButton does={{ type: 'forget', refs: candidates }}>Forget all of these</ReceiptButton>
        )}
        <ReceiptButton does={DISMISS}>Cancel</ReceiptButton>
      </div>
    </Answer>
  );
}

export function ForgetEverything(question: Question<'forget-everything'>): ReactNode {
  const { scope, count: total, proposals, settled } = question;
  const { projectId } = useChat();
  const syncs = useApp(({ sync }) =>
    Boolean(scope === 'personal' ? sync.personal : sync.projects[projectId]),
  );
  if (total === 0 && !proposals) return <Answer icon={Eraser} title="There is nothing to forget" />;
  if (settled) return <Settled>Asked whether to forget everything</Settled>;
  const amount = count(total, 'memory', 'memories');
  return (
    <Answer
      icon={Eraser}
      title={scope === 'personal' ? 'Forget everything personal?' : 'Forget everything about this project?'}
    >
      <p>
        {scope === 'personal'
          ? `This erases ${amount} from all your projects, history included.`
          : `This erases ${amount}, history included. Personal memories stay.`}
      </p>
      {proposals && <p>It also erases {count(proposals, 'proposal')} waiting for your approval.</p>}
      {syncs && <p>That is on this machine. Sync then asks what to do on your others.</p>}
      <div className="row">
        <ReceiptButton look="danger" does={CONFIRM}>
          Forget everything
        </ReceiptButton>
        <ReceiptButton does={DISMISS}>Cancel</ReceiptButton>
      </div>
    </Answer>
  );
}

const WHILE_OFF = {
  remember: { outcome: 'nothing was saved', goOn: 'save' },
  forget: { outcome: 'nothing was forgotten', goOn: 'forget' },
  list: { outcome: 'nothing was read', goOn: 'list' },
};

export function MemoryOff({ request, settled }: Question<'memory-off'>): ReactNode {
  const { memory } = useChat();
  const { outcome, goOn } = WHILE_OFF[request];
  if (settled) return <Settled>Memory was off when this was asked</Settled>;
  const { state, button } = {
    off: { state: 'is off', button: `Turn on and ${goOn}` },
    paused: { state: 'is paused in this chat', button: `Resume and ${goOn}` },
    on: { state: 'was off', button: `Go on and ${goOn}` },
  }[memory];
  return (
    <Answer icon={Power} title={`Memory ${state}, so ${outcome}`}>
      <div className="row">
        <ReceiptButton look="primary" does={CONFIRM}>
          {button}
        </ReceiptButton>
      </div>
    </Answer>
  );
}

function Settled({ children }: { children: ReactNode }): ReactNode {
  return <p className="line small">{children}</p>;
}
