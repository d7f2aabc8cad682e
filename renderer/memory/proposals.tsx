import { type ReactNode, useState } from 'react';
import { messageOf } from '../../shared/errors.ts';
import type { MemoryChange, Proposal } from '../../shared/memory.ts';
import { agentOf } from '../../shared/other-agents.ts';
import { useApp, useMemoryRevision } from '../app/app-store.ts';
import { showChat } from '../app/navigation.ts';
import { request, useQuery } from '../app/request.ts';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Finding } from '../ui/finding.tsx';
import { count, formatMoment } from '../ui/format.ts';
import { LongList } from '../ui/long-content.tsx';
import { Section } from '../ui/page.tsx';
import { Origin } from './fact-detail.tsx';
import { usePage } from './page-store.ts';
import { WordDiff } from './word-diff.tsx';

const ACTIONS: Record<Proposal['action'], string> = { add: 'Add', update: 'Change', delete: 'Remove' };
const SHOWN_PLACES = 3;

/** The latest times that it was said, each leading to its chat if that is one of this app's. */
function Places({ places }: { places: NonNullable<Proposal['places']> }): ReactNode {
  const { perform } = usePage();
  const projects = useApp((state) => state.projects);
  const isListed = (chatId: string): boolean =>
    projects.some(({ chats }) => chats.some(({ id }) => id === chatId));
  return (
    <p className="row small muted">
      {places.slice(-SHOWN_PLACES).map(({ chatId, turnId, at }, index) =>
        isListed(chatId) ? (
          <Button key={index} look="link" onClick={() => perform(showChat({ chatId, itemId: turnId }))}>
            {formatMoment(at)}
          </Button>
        ) : (
          <span key={index}>{formatMoment(at)}</span>
        ),
      )}
    </p>
  );
}

interface EntryProps {
  proposal: Proposal;
  /** False when it is the only one. */
  tick: false | { checked: boolean; onChange(): void };
  busy: boolean;
  decide(accept: boolean): void;
}

function ProposalEntry({ proposal, tick, busy, decide }: EntryProps): ReactNode {
  const { projectId } = usePage();
  const { action, target, content, chatId } = proposal;
  const places = agentOf(chatId) ? undefined : proposal.places;
  const before = useQuery('memory.lookup', target ? { projectId, refs: [target] } : null, useMemoryRevision())
    .data?.[0];
  return (
    <li className="stack">
      <div className="row">
        {tick && <input type="checkbox" aria-label={`Choose: ${content.slice(0, 80)}`} {...tick} />}
        <span className="tag">{ACTIONS[action]}</span>
        <div className="grow">
          {before ? (
            <WordDiff before={before.content} after={action === 'delete' ? '' : content} />
          ) : (
            <p className="prose">{content}</p>
          )}
        </div>
        <Button look="primary" once busy={busy} onClick={() => decide(true)}>
          Accept
        </Button>
        <Button once busy={busy} onClick={() => decide(false)}>
          Reject
        </Button>
      </div>
      <p className="muted small">{proposal.reason}</p>
      <Finding evidence={proposal.evidence} />
      <Origin quote={proposal.quote} chatId={places ? undefined : chatId} />
      {places && <Places places={places} />}
    </li>
  );
}

/** What waits for approval, to settle one by one, by ticking, or all at once. */
export function Proposals({ proposals }: { proposals: Proposal[] }): ReactNode {
  const { projectId, report, set } = usePage();
  const [ticked, setTicked] = useState<string[]>([]);
  // An entry stays on screen for a moment after it is decided, and must not be decided twice.
  const [decided, setDecided] = useState<string[]>([]);
  const [rejecting, setRejecting] = useState<string[]>();
  // Oldest first, so that the newer of two changes to one memory is the one that finds it changed.
  const open = proposals
    .map(({ key }) => key)
    .filter((key) => !decided.includes(key))
    .reverse();
  const chosen = open.filter((key) => ticked.includes(key));
  const [keys, amount] = chosen.length > 0 ? [chosen, chosen.length] : [open, 'all'];

  async function decide(keys: string[], accept: boolean): Promise<void> {
    setDecided((earlier) => [...earlier, ...keys]);
    const changes: MemoryChange[] = [];
    const failures: string[] = [];
    for (const key of keys) {
      try {
        changes.push(...(await request('memory.decide', { projectId, key, accept })));
      } catch (error) {
        failures.push(messageOf(error));
        setDecided((earlier) => earlier.filter((other) => other !== key));
      }
    }
    const done = `${accept ? 'Accepted' : 'Rejected'}${keys.length > 1 ? ` ${keys.length - failures.length}` : ''}.`;
    if (failures.length === 0) return report(done, changes);
    const text =
      keys.length > 1
        ? `${done} ${failures.length} could not be settled: ${failures[0]}`
        : (failures[0] ?? '');
    set({ outcome: { text, failed: true } });
  }

  const toggle = (key: string): void =>
    setTicked(ticked.includes(key) ? ticked.filter((other) => other !== key) : [...ticked, key]);
  const several = proposals.length > 1;
  const inBulk = several && (
    <>
      <Button once busy={keys.length === 0} onClick={() => decide(keys, true)}>
        Accept {amount}
      </Button>
      <Button once busy={keys.length === 0} onClick={() => setRejecting(keys)}>
        Reject {amount}
      </Button>
    </>
  );
  return (
    <Section title="Waiting for approval" hint="These reach no prompt until you accept them." action={inBulk}>
      <LongList items={proposals} className="card">
        {(proposal) => (
          <ProposalEntry
            key={proposal.key}
            proposal={proposal}
            tick={several && { checked: ticked.includes(proposal.key), onChange: () => toggle(proposal.key) }}
            busy={decided.includes(proposal.key)}
            decide={(accept) => void decide([proposal.key], accept)}
          />
        )}
      </LongList>
      {rejecting && (
        <FormDialog
          title={`Reject ${count(rejecting.length, 'proposal')}?`}
          submit="Reject"
          danger
          onSubmit={() => decide(rejecting, false)}
          onClose={() => setRejecting(undefined)}
        >
          <p>A rejected proposal cannot be brought back. No memory is changed.</p>
        </FormDialog>
      )}
    </Section>
  );
}
