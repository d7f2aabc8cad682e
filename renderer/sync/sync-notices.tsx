// What sync shows outside Settings: its questions, and when it last ran.
import { type ReactNode, useState } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import type { MissingAnswer, SyncStatus } from '../../shared/sync.ts';
import { attempt, useApp } from '../app/app-store.ts';
import { showSettings } from '../app/navigation.ts';
import { request, useAction } from '../app/request.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { count, formatMoment } from '../ui/format.ts';
import { TurnOnDialog } from './sync-dialogs.tsx';

function MissingQuestion({ project, status }: { project?: ProjectInfo; status?: SyncStatus }): ReactNode {
  const failure = useApp((state) => state.sync.failure);
  const action = useAction();
  if (!status?.missing) return null;
  const projectId = project?.id;
  const answer = (missing: MissingAnswer): Promise<void> =>
    action.run(() => request('sync.answer', { projectId, missing }));
  return (
    <Banner
      tone="warning"
      actions={
        <>
          <Button once busy={action.busy} onClick={() => answer('restore')}>
            Bring them back
          </Button>
          <Button once busy={action.busy} onClick={() => answer('remove')}>
            Remove from every machine
          </Button>
          <Button once onClick={() => attempt(request('sync.turnOff', { projectId }))}>
            Stop syncing it
          </Button>
        </>
      }
    >
      {project ? `The memory of ${project.name}` : 'Personal memory'} lost{' '}
      {count(status.missing, 'entry', 'entries')} at once on this machine. Your other machines keep everything
      until you choose.
      {failure && <p className="danger-text">{failure}</p>}
    </Banner>
  );
}

export function SyncQuestions({ project }: { project?: ProjectInfo }): ReactNode {
  const { personal, projects, offers } = useApp((state) => state.sync);
  const [accepting, setAccepting] = useState<ProjectInfo>();
  const offer = project && !projects[project.id] && offers[project.id];
  return (
    <>
      {offer && (
        <Banner
          actions={
            <>
              <Button look="primary" once onClick={() => setAccepting(project)}>
                Sync it…
              </Button>
              <Button once onClick={() => attempt(request('sync.turnOff', { projectId: project.id }))}>
                Not on this machine
              </Button>
            </>
          }
        >
          Your remote has {count(offer.memories, 'memory', 'memories')} of{' '}
          {offer.isCertain ? 'this project' : `${offer.name}, which may be this project`}.
        </Banner>
      )}
      {accepting && <TurnOnDialog project={accepting} onClose={() => setAccepting(undefined)} />}
      {project && <MissingQuestion project={project} status={projects[project.id]} />}
      <MissingQuestion status={personal} />
    </>
  );
}

export function LastSync({ projectId }: { projectId: string }): ReactNode {
  const { failure, projects, personal } = useApp((state) => state.sync);
  const status = projects[projectId] ?? personal;
  if (!status) return null;
  const verb = projects[projectId] ? 'Synced' : 'Only personal memory synced';
  const when = status.syncedAt ? `${verb} ${formatMoment(status.syncedAt)}` : 'Not synced yet';
  return (
    <Button look="link" title={failure} onClick={() => showSettings('Connections')}>
      {failure || status.warnings.length > 0 ? <span className="tag warning">Sync needs a look</span> : when}
    </Button>
  );
}
