import './memories.css';
import { Brain, Download, FolderOpen, History, Plus, Trash2, Upload } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import { changeSettings, useApp, useMemoryRevision } from '../app/app-store.ts';
import { useNavigation } from '../app/navigation.ts';
import { request, useAction, useQuery } from '../app/request.ts';
import { GuardEditor } from '../guards/guard-editor.tsx';
import { LastSync } from '../sync/sync-notices.tsx';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Menu } from '../ui/menu.tsx';
import { EmptyState, PageHeader } from '../ui/page.tsx';
import { Tabs } from '../ui/tabs.tsx';
import { CatchUp } from './catch-up.tsx';
import { Facts } from './facts.tsx';
import { ProjectHistory } from './history.tsx';
import { ImportDialog } from './import.tsx';
import { MemoryEditor } from './memory-editor.tsx';
import { Outcomes } from './outcome.tsx';
import { ExportDialog, ResetDialog, ShareDialog } from './page-dialogs.tsx';
import { createPageStore, PageContext, TABS, usePage } from './page-store.ts';
import { PromptView } from './prompt-view.tsx';
import { Review } from './review.tsx';
import { reviewCount } from './review-count.ts';

function OpenDialog({ project, proposals }: { project: ProjectInfo; proposals: number }): ReactNode {
  const { dialog, set, closeDialog } = usePage();
  switch (dialog?.name) {
    case 'add':
      return <MemoryEditor />;
    case 'edit':
      return <MemoryEditor original={dialog.memory} />;
    case 'guard':
      return <GuardEditor memory={dialog.memory} />;
    case 'share':
      return <ShareDialog refs={dialog.refs} onMoved={dialog.onMoved} />;
    case 'catch-up':
      return (
        <Dialog wide title="Catch up on earlier chats" onClose={closeDialog}>
          <CatchUp projectId={project.id} onReview={() => set({ tab: 'Review', dialog: undefined })} />
          <div className="row end">
            <Button onClick={closeDialog}>Close</Button>
          </div>
        </Dialog>
      );
    case 'import':
      return <ImportDialog />;
    case 'export':
      return <ExportDialog />;
    case 'reset':
      return <ResetDialog projectName={project.name} waiting={proposals} />;
    case undefined:
      return null;
  }
}

function Stored({ project }: { project: ProjectInfo }): ReactNode {
  const { projectId, tab, set, perform } = usePage();
  const on = useApp((state) => state.settings.memory);
  const query = useQuery('memory.overview', { projectId }, useMemoryRevision());
  const overview = query.data;
  return (
    <>
      <PageHeader title="Memories" subject={project.name}>
        {!on && <span className="tag warning">Memory is off</span>}
        <LastSync projectId={projectId} />
        <Button look="primary" icon={Plus} onClick={() => set({ dialog: { name: 'add' } })}>
          Add
        </Button>
        <Menu
          label="More"
          items={[
            {
              label: 'Open the folder',
              icon: FolderOpen,
              run: () => perform(request('memory.open', { projectId })),
            },
            { label: 'Catch up…', icon: History, run: () => set({ dialog: { name: 'catch-up' } }) },
            { label: 'Import…', icon: Upload, run: () => set({ dialog: { name: 'import' } }) },
            { label: 'Export…', icon: Download, run: () => set({ dialog: { name: 'export' } }) },
            {
              label: 'Reset this project…',
              icon: Trash2,
              danger: true,
              run: () => set({ dialog: { name: 'reset' } }),
            },
          ]}
        />
      </PageHeader>
      <Tabs
        label="Views"
        tabs={TABS}
        selected={tab}
        badges={{ Review: overview && reviewCount(overview) }}
        onSelect={(tab) => set({ tab })}
      >
        <div className="banners">
          <Failure of={query} />
        </div>
        {tab === 'Facts' && <Facts overview={overview} />}
        {tab === 'Review' && overview && <Review overview={overview} />}
        {tab === 'History' && <ProjectHistory />}
        {tab === 'What the model sees' && overview && <PromptView overview={overview} />}
      </Tabs>
      <Outcomes />
      <OpenDialog project={project} proposals={overview?.proposals.length ?? 0} />
    </>
  );
}

/** Off means off: the files are not read until the user turns memory on, or asks to see them. */
export function MemoriesPage({ project }: { project: ProjectInfo }): ReactNode {
  const on = useApp((state) => state.settings.memory);
  const start = useNavigation((state) => state.memoriesStart);
  const [store] = useState(() => createPageStore(project.id, start));
  const [revealed, setRevealed] = useState(start !== undefined);
  useEffect(() => useNavigation.setState({ memoriesStart: undefined }), []);
  const action = useAction();
  if (on || revealed) {
    return (
      <PageContext value={store}>
        <Stored project={project} />
      </PageContext>
    );
  }
  return (
    <>
      <PageHeader title="Memories" subject={project.name} />
      <div className="banners">
        <Failure of={action} />
      </div>
      <EmptyState
        icon={Brain}
        title="Memory is off"
        actions={
          <>
            <Button look="primary" onClick={() => action.run(() => changeSettings({ memory: true }))}>
              Turn it on
            </Button>
            <Button onClick={() => setRevealed(true)}>Show what is stored</Button>
          </>
        }
      >
        New chats read, send and save nothing. With memory on, what you tell Tacit is kept as Markdown files
        on this machine and sent to your model as part of the prompt.
      </EmptyState>
    </>
  );
}
