import { LoaderCircle } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import type { SyncStatus } from '../../shared/sync.ts';
import { useApp } from '../app/app-store.ts';
import { request, useAction } from '../app/request.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { Field } from '../ui/field.tsx';
import { formatMoment } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';
import { Switch } from '../ui/switch.tsx';
import { RemoteDialog, TurnOnDialog } from './sync-dialogs.tsx';

/** Without a project, it is personal memory's row. */
function StoreRow({ project, status }: { project?: ProjectInfo; status?: SyncStatus }): ReactNode {
  const remote = useApp((state) => state.sync.remote);
  const [asking, setAsking] = useState(false);
  const action = useAction();
  const elsewhere = status && status.remote !== remote ? ` with ${status.remote}` : '';
  const when = status?.syncedAt
    ? `Last synced ${formatMoment(status.syncedAt)}${elsewhere}.`
    : 'Not synced yet.';
  const turnOff = (): Promise<void> => action.run(() => request('sync.turnOff', { projectId: project?.id }));
  return (
    <div className="stack">
      <Field
        inline
        label={project?.name ?? 'Personal memory'}
        hint={status ? when : 'Stays on this machine.'}
      >
        {(control) => (
          <Switch {...control} on={!!status} onChange={(on) => (on ? setAsking(true) : turnOff())} />
        )}
      </Field>
      {status?.warnings.map((warning) => (
        <Banner key={warning} tone="warning">
          {warning}
        </Banner>
      ))}
      <Failure of={action} />
      {asking && <TurnOnDialog project={project} onClose={() => setAsking(false)} />}
    </div>
  );
}

export function SyncSettings(): ReactNode {
  const { remote, running, failure, personal, projects: statuses } = useApp((state) => state.sync);
  const projects = useApp((state) => state.projects);
  const memory = useApp((state) => state.settings.memory);
  const [dialog, setDialog] = useState<'remote' | 'stop'>();
  const close = (): void => setDialog(undefined);
  const isIdle = !personal && !Object.values(statuses).some(Boolean);
  return (
    <Section
      title="Other machines"
      hint="Keep the same memory on each, through a git repository of your own."
    >
      <div className="card">
        <div className="stack">
          <div className="row">
            <div className="grow">
              <h3 className="setting-name">Sync</h3>
              <p className="field-hint prose">{remote ?? 'Off. Memory stays on this machine.'}</p>
            </div>
            {running && <LoaderCircle className="spin" role="img" aria-label="Syncing" />}
            {remote && (
              <Button once busy={running} disabled={!memory} onClick={() => request('sync.now', {})}>
                Sync now
              </Button>
            )}
            <Button onClick={() => setDialog(remote ? 'stop' : 'remote')}>
              {remote ? 'Stop syncing…' : 'Set up sync…'}
            </Button>
          </div>
          {remote && isIdle && (
            <Banner>Switch on what should travel, or what should come from the remote.</Banner>
          )}
          {!isIdle && !memory && <Banner>Nothing syncs while Memory is off.</Banner>}
          <Failure of={{ error: failure }} />
        </div>
        {remote &&
          projects.map((project) => (
            <StoreRow key={project.id} project={project} status={statuses[project.id]} />
          ))}
        {remote && <StoreRow status={personal} />}
      </div>
      {dialog === 'remote' && <RemoteDialog onClose={close} />}
      {dialog === 'stop' && (
        <FormDialog
          title="Stop syncing?"
          submit="Stop syncing"
          onClose={close}
          onSubmit={() => request('sync.disconnect', {})}
        >
          <p>Your memory stays on this machine, and what was uploaded stays on the remote.</p>
        </FormDialog>
      )}
    </Section>
  );
}
