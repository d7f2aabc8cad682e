import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { type HistoryEntry, type Memory, type MemorySource, refOf } from '../../shared/memory.ts';
import { useMemoryRevision } from '../app/app-store.ts';
import { request, useQuery } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { formatMoment } from '../ui/format.ts';
import { LongList, LongText } from '../ui/long-content.tsx';
import { EmptyState, PageBody, Section } from '../ui/page.tsx';
import { usePage } from './page-store.ts';
import { WordDiff } from './word-diff.tsx';

const ACTIONS: Record<HistoryEntry['action'], string> = {
  saved: 'Saved',
  updated: 'Changed',
  removed: 'Removed',
  restored: 'Restored',
};

const AUTHORS: Record<MemorySource, string> = {
  user: 'by you',
  extracted: 'from a chat',
  agent: 'by the agent',
  imported: 'by an import',
  file: 'in the file',
};

function Entry({ entry, current }: { entry: HistoryEntry; current?: string }): ReactNode {
  const { projectId, perform } = usePage();
  const { key, ref, before, after } = entry;
  const restorable = before !== undefined && before !== after && before !== current;
  return (
    <li>
      <div className="row small">
        <span className="grow muted">
          {ACTIONS[entry.action]} {AUTHORS[entry.source]} · {formatMoment(entry.at)}
        </span>
        {restorable && (
          <Button
            look="link"
            title="Bring back the text from before this change"
            onClick={() =>
              perform(
                request('memory.restore', { projectId, scope: ref.scope, key }),
                'Restored the earlier text.',
              )
            }
          >
            Restore
          </Button>
        )}
      </div>
      {before === undefined ? (
        <p className="prose">
          <LongText text={after ?? ''} limit={400} />
        </p>
      ) : (
        <WordDiff before={before} after={after ?? ''} />
      )}
    </li>
  );
}

export function FactHistory({ memory }: { memory: Memory }): ReactNode {
  const { projectId } = usePage();
  const history = useQuery('memory.history', { projectId, ref: refOf(memory) }, useMemoryRevision());
  if (!history.data?.length) return <Failure of={history} />;
  return (
    <Section title="History">
      <LongList items={history.data} step={10} className="stack">
        {(entry) => <Entry key={entry.key} entry={entry} current={memory.content} />}
      </LongList>
    </Section>
  );
}

/** Every change, which is also where a removed fact can be found and restored. */
export function ProjectHistory(): ReactNode {
  const { projectId } = usePage();
  const history = useQuery('memory.history', { projectId }, useMemoryRevision());
  if (history.data?.length === 0) {
    return (
      <EmptyState icon={History} title="No changes yet">
        When a fact is saved, changed or replaced, come here to see the change or to restore the earlier text.
      </EmptyState>
    );
  }
  return (
    <PageBody>
      <Failure of={history} />
      <Section
        title="Recent changes"
        hint="What was replaced or removed can be restored. What you forget is erased from here too."
      >
        <LongList items={history.data ?? []} className="card">
          {(entry) => <Entry key={`${entry.ref.scope} ${entry.key}`} entry={entry} />}
        </LongList>
      </Section>
    </PageBody>
  );
}
