import { FolderOpen } from 'lucide-react';
import type { ReactNode } from 'react';
import icon from '../../assets/icon.svg';
import { openProject } from '../app/navigation.ts';
import { useAction } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { EmptyState, PageHeader } from '../ui/page.tsx';

function OpenFolder(): ReactNode {
  const action = useAction();
  return (
    <>
      <Button look="primary" icon={FolderOpen} busy={action.busy} onClick={() => action.run(openProject)}>
        Open a folder…
      </Button>
      <Failure of={action} />
    </>
  );
}

/** The first step of a first run. The empty chat leads through the rest. */
export function Welcome(): ReactNode {
  return (
    <div className="empty-state welcome">
      <img src={icon} alt="" width={80} height={80} />
      <h1>Welcome to Tacit</h1>
      <p>
        The coding agent that you tell things once. Start with a project's folder: each project gets its own
        chats and its own memory.
      </p>
      <div className="row">
        <OpenFolder />
      </div>
    </div>
  );
}

export function NoProject({ title }: { title: string }): ReactNode {
  return (
    <>
      <PageHeader title={title} />
      <EmptyState icon={FolderOpen} title="No project is open" actions={<OpenFolder />}>
        This page shows one project at a time. Open a project's folder to begin.
      </EmptyState>
    </>
  );
}
