import { type ReactNode, useState } from 'react';
import type { ImportOffer } from '../../shared/ipc-memory.ts';
import type { ImportReport } from '../../shared/memory.ts';
import { request, useAction, useQuery } from '../app/request.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Fold } from '../ui/fold.tsx';
import { formatNumber } from '../ui/format.ts';
import { LongList, LongText } from '../ui/long-content.tsx';
import { FORMATS, useFoundImports } from './found-imports.ts';
import { usePage } from './page-store.ts';

function Report({ id, report, done }: { id: string; report: ImportReport; done: boolean }): ReactNode {
  const groups: Record<string, string[]> = {
    [done ? 'Added' : 'To add']: report.added,
    'Rules, as candidates': report.candidates,
    'Already here': report.merged,
    'Conflicts, where the text here stays': report.conflicts.map(
      ({ here, incoming }) => `Here: ${here}\nThere: ${incoming}`,
    ),
    Skipped: report.skipped.map(({ record, reason }) => `${record}: ${reason}`),
  };
  const filled = Object.entries(groups).filter(([, lines]) => lines.length > 0);
  if (filled.length === 0) return <p className="muted">It holds nothing to import.</p>;
  return (
    <div>
      {report.warnings && (
        <Banner tone="warning">
          <LongText text={report.warnings.join(' ')} limit={300} />
        </Banner>
      )}
      {filled.map(([name, lines], position) => (
        <Fold
          key={name}
          id={`${id} ${name}`}
          startsOpen={position === 0}
          summary={`${name}: ${formatNumber(lines.length)}`}
        >
          <LongList items={lines} step={8} className="bullets">
            {(line, index) => (
              <li key={index} className="prose">
                <LongText text={line} limit={300} />
              </li>
            )}
          </LongList>
        </Fold>
      ))}
    </div>
  );
}

function Offer({ offer }: { offer: ImportOffer }): ReactNode {
  const { projectId } = usePage();
  const [result, setResult] = useState<ImportReport>();
  const action = useAction();
  const bring = async (): Promise<void> =>
    setResult(await request('memory.import', { projectId, offerId: offer.id }));
  return (
    <li className="stack">
      <div className="row">
        <div className="grow">
          <strong>{FORMATS[offer.format]}</strong>
          <p className="muted small">{offer.path}</p>
        </div>
        {result ? (
          <span className="tag accent" role="status">
            Imported
          </span>
        ) : (
          <Button look="primary" busy={action.busy} onClick={() => action.run(bring)}>
            {action.busy ? 'Importing…' : 'Import'}
          </Button>
        )}
      </div>
      <Failure of={action} />
      <Report id={offer.id} report={result ?? offer.preview} done={result !== undefined} />
    </li>
  );
}

export function ImportDialog(): ReactNode {
  const { projectId, closeDialog } = usePage();
  const found = useQuery('memory.importOffers', { projectId, pick: false });
  const [picked, setPicked] = useState<ImportOffer[]>([]);
  const action = useAction();
  const offers = [
    ...picked,
    ...(found.data ?? []).filter(({ path }) => !picked.some((offer) => offer.path === path)),
  ];

  async function pick(): Promise<void> {
    const chosen = await request('memory.importOffers', { projectId, pick: true });
    if (chosen.length > 0) setPicked(chosen);
  }

  return (
    <Dialog wide title="Import" onClose={closeDialog}>
      <div className="dialog-body">
        <p className="muted">
          From Claude Code, Cursor, koda, a3s, the MCP memory server, a Tacit export, or a Markdown or text
          list. The source is only read, and secrets are skipped.
        </p>
        {found.data && offers.length === 0 && (
          <p>Nothing was found for this project. Choose a file to preview it.</p>
        )}
        <LongList items={offers} className="card">
          {(offer) => <Offer key={offer.id} offer={offer} />}
        </LongList>
      </div>
      <Failure of={action.error ? action : found} />
      <div className="row end">
        <Button busy={action.busy} onClick={() => action.run(pick)}>
          Choose a file…
        </Button>
        <Button onClick={closeDialog}>Close</Button>
      </div>
    </Dialog>
  );
}

/** Says so when another tool holds something for this project that is not here yet. */
export function ImportBanner(): ReactNode {
  const { projectId, dialog, set } = usePage();
  const [dismissed, setDismissed] = useState(false);
  const found = useFoundImports(projectId, !dismissed && dialog?.name !== 'import');
  if (!found) return null;
  return (
    <Banner
      actions={<Button onClick={() => set({ dialog: { name: 'import' } })}>Preview</Button>}
      onDismiss={() => setDismissed(true)}
    >
      {found}
    </Banner>
  );
}
