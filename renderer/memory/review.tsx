import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Memory, type MemoryOverview, type Proposal, refKey } from '../../shared/memory.ts';
import { useMemoryRevision } from '../app/app-store.ts';
import { request, useQuery } from '../app/request.ts';
import { Button } from '../ui/button.tsx';
import { LongList, LongText } from '../ui/long-content.tsx';
import { EmptyState, PageBody, Section } from '../ui/page.tsx';
import { useFactActions } from './fact-actions.ts';
import { Origin } from './fact-detail.tsx';
import { usePage } from './page-store.ts';
import { WordDiff } from './word-diff.tsx';

const PROPOSALS: Record<Proposal['action'], string> = { add: 'Add', update: 'Change', delete: 'Remove' };

export function reviewCount({ proposals, outdated, duplicates, problems }: MemoryOverview): number {
  return proposals.length + outdated.length + duplicates.length + problems.length;
}

function ProposalEntry({ proposal }: { proposal: Proposal }): ReactNode {
  const { projectId, perform } = usePage();
  const { key, action, target, content } = proposal;
  const before = useQuery('memory.lookup', target ? { projectId, refs: [target] } : null, useMemoryRevision())
    .data?.[0];
  const decide = (accept: boolean): Promise<void> =>
    perform(request('memory.decide', { projectId, key, accept }), accept ? 'Accepted.' : 'Rejected.');
  return (
    <li className="stack">
      <div className="row">
        <span className="tag">{PROPOSALS[action]}</span>
        <div className="grow">
          {before ? (
            <WordDiff before={before.content} after={action === 'delete' ? '' : content} />
          ) : (
            <p className="prose">{content}</p>
          )}
        </div>
        <Button look="primary" onClick={() => decide(true)}>
          Accept
        </Button>
        <Button onClick={() => decide(false)}>Reject</Button>
      </div>
      <p className="muted small">{proposal.reason}</p>
      <Origin quote={proposal.quote} chatId={proposal.chatId} />
    </li>
  );
}

function Doubtful({ memory, reason }: { memory: Memory; reason?: string }): ReactNode {
  const { set } = usePage();
  const actions = useFactActions()([memory]);
  return (
    <div className="row">
      <div className="grow">
        <p className="prose">
          <LongText text={memory.content} limit={400} />{' '}
          {memory.scope === 'personal' && <span className="tag accent">personal</span>}
        </p>
        {reason && <p className="warning-text small prose">{reason}</p>}
      </div>
      <Button onClick={() => set({ dialog: { name: 'edit', memory } })}>Edit</Button>
      <Button onClick={actions.forget}>Forget</Button>
    </div>
  );
}

export function Review({ overview }: { overview: MemoryOverview }): ReactNode {
  const { projectId, perform } = usePage();
  const { proposals, outdated, duplicates, problems } = overview;
  if (reviewCount(overview) === 0) {
    return (
      <EmptyState icon={CircleCheck} title="Nothing to review">
        Come back when this tab shows a number: proposals, facts that may be outdated, likely duplicates and
        unreadable files wait here. Nothing is tidied away unasked.
      </EmptyState>
    );
  }
  return (
    <PageBody>
      {proposals.length > 0 && (
        <Section title="Waiting for approval" hint="These reach no prompt until you accept them.">
          <LongList items={proposals} className="card">
            {(proposal) => <ProposalEntry key={proposal.key} proposal={proposal} />}
          </LongList>
        </Section>
      )}
      {problems.length > 0 && (
        <Section
          title="Files that could not be read"
          hint="They are skipped and left untouched. Mend or delete them by hand."
          action={
            <Button onClick={() => perform(request('memory.open', { projectId }))}>Open the folder</Button>
          }
        >
          <LongList items={problems} className="card">
            {({ file, reason }) => (
              <li key={`${file} ${reason}`}>
                <p className="prose">{file}</p>
                <p className="muted small prose">{reason}</p>
              </li>
            )}
          </LongList>
        </Section>
      )}
      {outdated.length > 0 && (
        <Section title="May be outdated" hint="The model is warned about these too.">
          <LongList items={outdated} className="card">
            {(memory) => (
              <li key={refKey(memory)}>
                <Doubtful memory={memory} reason={memory.outdated} />
              </li>
            )}
          </LongList>
        </Section>
      )}
      {duplicates.length > 0 && (
        <Section title="Likely duplicates" hint="Both of a pair stay in use unless you forget one.">
          <LongList items={duplicates} className="card">
            {([first, second]) => (
              <li key={`${refKey(first)} ${refKey(second)}`} className="stack">
                <Doubtful memory={first} />
                <Doubtful memory={second} />
              </li>
            )}
          </LongList>
        </Section>
      )}
    </PageBody>
  );
}
