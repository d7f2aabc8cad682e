import { type ReactNode, useState } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import { attempt, selectedProject, useApp, useAppStore } from '../app/app-store.ts';
import { openProject } from '../app/navigation.ts';
import { request, useAction } from '../app/request.ts';
import { SyncQuestions } from '../sync/sync-notices.tsx';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { count } from '../ui/format.ts';

type Relink = ProjectInfo['relinks'][number];

function RelinkOffer({ projectId, offer }: { projectId: string; offer: Relink }): ReactNode {
  const action = useAction();
  const [justDeclined, setJustDeclined] = useState(false);
  function answer(accept: boolean): Promise<void> {
    setJustDeclined(!accept);
    return action.run(() => request('project.relink', { projectId, relinkId: offer.id, accept }));
  }
  if (offer.declined) {
    const undo = (): Promise<void> => attempt(request('project.offerRelinks', { projectId }));
    return (
      justDeclined && (
        <Banner
          actions={
            <Button once onClick={undo}>
              Undo
            </Button>
          }
          onDismiss={() => setJustDeclined(false)}
        >
          Not relinked. If you change your mind, the project's menu in the sidebar brings the offer back.
        </Banner>
      )
    );
  }
  return (
    <Banner
      tone={action.error ? 'error' : 'info'}
      actions={
        <>
          <Button look="primary" once busy={action.busy} onClick={() => answer(true)}>
            Relink
          </Button>
          <Button once busy={action.busy} onClick={() => answer(false)}>
            Not this project
          </Button>
        </>
      }
    >
      Was this project at <code>{offer.oldFolder}</code>? Relink to bring back its{' '}
      {count(offer.memories, 'memory', 'memories')} and {count(offer.chats, 'chat')}.
      {action.error && <p className="danger-text">{action.error}</p>}
    </Banner>
  );
}

/** What needs the user's attention whichever page is open. */
export function Alerts(): ReactNode {
  const alerts = useApp((state) => state.alerts);
  const project = useApp(selectedProject);
  const failure = useAppStore((store) => store.failure);
  return (
    <div className="banners alerts">
      {failure && (
        <Banner tone="error" onDismiss={() => useAppStore.setState({ failure: undefined })}>
          {failure}
        </Banner>
      )}
      {alerts.map(({ id, text }) => (
        <Banner
          key={id}
          tone="warning"
          onDismiss={() => attempt(request('app.dismissAlert', { alertId: id }))}
        >
          {text}
        </Banner>
      ))}
      {project?.missing && (
        <Banner
          tone="warning"
          actions={<Button onClick={() => attempt(openProject())}>Find the folder…</Button>}
        >
          <code>{project.folder}</code> is no longer there. If it moved, open it at its new place to relink
          its memory and chats.
        </Banner>
      )}
      <SyncQuestions project={project} />
      {project?.relinks.map((offer) => (
        <RelinkOffer key={`${project.id} ${offer.id}`} projectId={project.id} offer={offer} />
      ))}
    </div>
  );
}
