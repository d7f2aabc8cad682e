import { Brain, SearchX } from 'lucide-react';
import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { type MemoryOverview, type MemoryRef, type MemoryRow, refKey, refOf } from '../../shared/memory.ts';
import { useMemoryRevision } from '../app/app-store.ts';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { count } from '../ui/format.ts';
import { EmptyState } from '../ui/page.tsx';
import { useFactActions } from './fact-actions.ts';
import { FactDetail } from './fact-detail.tsx';
import { FactList } from './fact-list.tsx';
import { BulkBar, FilterBar } from './fact-toolbar.tsx';
import { ImportBanner } from './import.tsx';
import { type Filter, NO_FILTER, usePage } from './page-store.ts';
import { BudgetMeter } from './prompt-view.tsx';
import { SemanticOffer } from './semantic-recall.tsx';
import { useRows } from './use-rows.ts';

const NONE: ReadonlyMap<string, MemoryRef> = new Map();

function narrows({ query, type, scope, placement }: Filter): boolean {
  return Boolean(query.trim() || type || scope || placement);
}

function NoFacts(): ReactNode {
  const { filter, set } = usePage();
  if (narrows(filter)) {
    return (
      <EmptyState
        icon={SearchX}
        title="Nothing matches"
        actions={<Button onClick={() => set({ filter: NO_FILTER })}>Show all</Button>}
      >
        Try other words, or take the filters off.
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={Brain}
      title="Nothing is remembered yet"
      actions={
        <>
          <Button onClick={() => set({ dialog: { name: 'add' } })}>Write a first fact</Button>
          <Button onClick={() => set({ dialog: { name: 'import' } })}>Import…</Button>
        </>
      }
    >
      Say “remember that…” in a chat, write a fact here, or bring what another tool has kept.
    </EmptyState>
  );
}

export function Facts({ overview }: { overview?: MemoryOverview }): ReactNode {
  const { filter, perform } = usePage();
  const rows = useRows();
  const actionsFor = useFactActions();
  const [opened, setOpened] = useState<MemoryRow>();
  const [checked, setChecked] = useState(NONE);
  const [offerDismissed, setOfferDismissed] = useState(false);
  const total = rows.total ?? 0;
  const clear = (): void => setChecked(NONE);

  // A bulk action must never reach rows that the filter now hides.
  useEffect(() => setChecked(NONE), [filter]);
  // A change can take a ticked row out of the filter too.
  const revision = useMemoryRevision();
  const untickHidden = useEffectEvent(async (): Promise<void> => {
    const ticked = [...checked.keys()];
    if (ticked.length === 0 || !narrows(filter)) return;
    const shown = new Set((await rows.slice(0, Number.POSITIVE_INFINITY)).map(refKey));
    const hidden = new Set(ticked.filter((key) => !shown.has(key)));
    if (hidden.size > 0) setChecked((current) => new Map([...current].filter(([key]) => !hidden.has(key))));
  });
  useEffect(() => void perform(untickHidden()), [revision, perform]);

  function toggle(row: MemoryRow): void {
    const next = new Map(checked);
    if (!next.delete(refKey(row))) next.set(refKey(row), refOf(row));
    setChecked(next);
  }

  function checkRange(start: number, end: number): void {
    const added = rows
      .slice(start, end)
      .then((found) => found.map((row) => [refKey(row), refOf(row)] as const));
    void perform(added.then((entries) => setChecked((current) => new Map([...current, ...entries]))));
  }

  const current = opened && (rows.loaded.find((row) => refKey(row) === refKey(opened)) ?? opened);
  return (
    <>
      <div className="banners">
        <ImportBanner />
        {Boolean(overview?.prompt.leftOut) && !offerDismissed && (
          <SemanticOffer onDismiss={() => setOfferDismissed(true)} />
        )}
        <Failure of={rows} />
      </div>
      <FilterBar />
      <div className="facts">
        {rows.total === 0 && <NoFacts />}
        {total > 0 && (
          <FactList
            rows={rows}
            openKey={current && refKey(current)}
            checked={checked}
            onOpen={setOpened}
            onToggle={toggle}
            onCheckRange={checkRange}
            onForget={(row) =>
              actionsFor(checked.size > 0 ? [...checked.values()] : [row])
                .forget()
                .then(clear)
            }
          />
        )}
        {current && <FactDetail key={refKey(current)} row={current} onClose={() => setOpened(undefined)} />}
      </div>
      {checked.size > 0 ? (
        <BulkBar checked={[...checked.values()]} onCheckAll={() => checkRange(0, total)} onClear={clear} />
      ) : (
        <div className="fact-footer">
          <span role="status">{rows.total !== undefined && count(total, 'memory', 'memories')}</span>
          {overview && <BudgetMeter prompt={overview.prompt} />}
        </div>
      )}
    </>
  );
}
