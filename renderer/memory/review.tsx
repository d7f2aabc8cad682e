import { CircleCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Memory, type MemoryOverview, refKey } from '../../shared/memory.ts';
import { request } from '../app/request.ts';
import { DamagedGuards } from '../guards/guard-panel.tsx';
import { Button } from '../ui/button.tsx';
import { formatMoment } from '../ui/format.ts';
import { LongText } from '../ui/long-content.tsx';
import { EmptyState, ListSection, PageBody } from '../ui/page.tsx';
import { useFactActions } from './fact-actions.ts';
import { Origin, sourceOf } from './fact-detail.tsx';
import { usePage } from './page-store.ts';
import { Proposals } from './proposals.tsx';
import { reviewCount } from './review-count.ts';

function Text({ memory }: { memory: Memory }): ReactNode {
  return (
    <p className="prose">
      <LongText text={memory.content} limit={400} />{' '}
      {memory.scope === 'personal' && <span className="tag accent">personal</span>}
    </p>
  );
}

function EditOrForget({ memory }: { memory: Memory }): ReactNode {
  const { set } = usePage();
  const actions = useFactActions()([memory]);
  return (
    <>
      <Button once onClick={() => set({ dialog: { name: 'edit', memory } })}>
        Edit
      </Button>
      <Button once onClick={actions.forget}>
        Forget
      </Button>
    </>
  );
}

/** Takes one outdated memory, or a pair, off the list for as long as their texts stay as they are. */
function KeepButton({ memories }: { memories: Memory[] }): ReactNode {
  const { projectId, perform } = usePage();
  const seen = memories.map(({ scope, id, version }) => ({ scope, id, version }));
  const [label, done] =
    seen.length > 1
      ? ['Keep both', 'Kept both. They come back here only if one of them changes.']
      : ['Still true', 'Marked as still true. It comes back here only if it changes.'];
  return (
    <Button once onClick={() => perform(request('memory.keep', { projectId, seen }), done)}>
      {label}
    </Button>
  );
}

function pairEntry(pair: [older: Memory, newer: Memory]): ReactNode {
  const [older] = pair;
  return (
    <li key={pair.map(refKey).join(' ')} className="stack">
      <div className="pair">
        {pair.map((memory) => (
          <div key={refKey(memory)} className="stack review-side">
            <Text memory={memory} />
            <p className="muted small">
              {sourceOf(memory)}
              <br />
              {formatMoment(memory.updatedAt)}{' '}
              {memory.updatedAt > older.updatedAt && <span className="tag">newer</span>}
            </p>
            <Origin quote={memory.quote} chatId={memory.chatId} />
            <div className="row">
              <EditOrForget memory={memory} />
            </div>
          </div>
        ))}
      </div>
      <div className="row end">
        <KeepButton memories={pair} />
      </div>
    </li>
  );
}

export function Review({ overview }: { overview: MemoryOverview }): ReactNode {
  const { projectId, perform } = usePage();
  const { proposals, conflicts, outdated, duplicates, problems } = overview;
  if (reviewCount(overview) === 0) {
    return (
      <EmptyState icon={CircleCheck} title="Nothing to review">
        Come back when this tab shows a number: proposals, conflicts, facts that may be outdated, likely
        duplicates and unreadable files wait here. Nothing is tidied away unasked.
      </EmptyState>
    );
  }
  return (
    <PageBody>
      {proposals.length > 0 && <Proposals proposals={proposals} />}
      <ListSection
        title="Conflicts"
        hint="These seem to disagree, or are one memory as two machines changed it. Until you settle it, the model gets both."
        items={conflicts}
      >
        {pairEntry}
      </ListSection>
      <DamagedGuards memories={overview.damagedGuards} />
      <ListSection
        title="Files that could not be read"
        hint="They are skipped and left untouched. Mend or delete them by hand."
        action={
          <Button onClick={() => perform(request('memory.open', { projectId }))}>Open the folder</Button>
        }
        items={problems}
      >
        {({ file, reason }) => (
          <li key={`${file} ${reason}`}>
            <p className="prose">{file}</p>
            <p className="muted small prose">{reason}</p>
          </li>
        )}
      </ListSection>
      <ListSection title="May be outdated" hint="The model is warned about these too." items={outdated}>
        {(memory) => (
          <li key={refKey(memory)} className="row">
            <div className="grow">
              <Text memory={memory} />
              <p className="warning-text small prose">{memory.outdated}</p>
            </div>
            <KeepButton memories={[memory]} />
            <EditOrForget memory={memory} />
          </li>
        )}
      </ListSection>
      <ListSection
        title="Likely duplicates"
        hint="Both of a pair stay in use unless you forget one."
        items={duplicates}
      >
        {pairEntry}
      </ListSection>
    </PageBody>
  );
}
