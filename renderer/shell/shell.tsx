import './shell.css';
import { lazy, type ReactNode, Suspense, useDeferredValue, useEffect } from 'react';
import {
  attempt,
  loadAppState,
  selectedChat,
  selectedProject,
  useApp,
  useAppStore,
} from '../app/app-store.ts';
import { type Page, useNavigation } from '../app/navigation.ts';
import { request } from '../app/request.ts';
import { ChatPage } from '../chat/chat-page.tsx';
import { Failure } from '../ui/banner.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Alerts } from './alerts.tsx';
import { ChatSearch } from './chat-search.tsx';
import { Sidebar } from './sidebar.tsx';
import { NoProject, Welcome } from './welcome.tsx';

// Only the chat is needed at start.
const MemoriesPage = lazy(async () => ({
  default: (await import('../memory/memories-page.tsx')).MemoriesPage,
}));
const LearningPage = lazy(async () => ({
  default: (await import('../learning/learning-page.tsx')).LearningPage,
}));
const UsagePage = lazy(async () => ({ default: (await import('../usage/usage-page.tsx')).UsagePage }));
const SettingsPage = lazy(async () => ({
  default: (await import('../settings/settings-page.tsx')).SettingsPage,
}));

function CurrentPage({ page }: { page: Page }): ReactNode {
  const project = useApp(selectedProject);
  const chat = useApp(selectedChat);
  switch (page) {
    case 'chat':
      return project && chat ? <ChatPage key={chat.id} project={project} chat={chat} /> : <Welcome />;
    case 'memories':
      return project ? <MemoriesPage key={project.id} project={project} /> : <NoProject title="Memories" />;
    case 'learning':
      return project ? <LearningPage key={project.id} project={project} /> : <NoProject title="Learning" />;
    case 'usage':
      return <UsagePage />;
    case 'settings':
      return <SettingsPage />;
  }
}

function Workspace(): ReactNode {
  // Deferred, so that the old page stays on screen while the new one's code loads.
  const page = useDeferredValue(useNavigation((navigation) => navigation.page));
  const searching = useNavigation((navigation) => navigation.searching);
  const projectName = useApp((state) => selectedProject(state)?.name);
  useEffect(() => {
    document.title = projectName ? `${projectName} – Tacit` : 'Tacit';
  }, [projectName]);
  useEffect(() => {
    void attempt(request('app.showsChat', { shown: page === 'chat' }));
  }, [page]);

  return (
    <div className="shell">
      <Sidebar />
      <main>
        <Alerts />
        <Suspense>
          <ErrorBoundary key={page} what="This page">
            <CurrentPage page={page} />
          </ErrorBoundary>
        </Suspense>
      </main>
      {searching && <ChatSearch />}
    </div>
  );
}

export function Shell(): ReactNode {
  const ready = useAppStore((store) => store.state !== undefined);
  const failure = useAppStore((store) => store.failure);
  if (ready) return <Workspace />;
  return (
    <div className="banners">
      <Failure of={{ error: failure, reload: loadAppState }} />
    </div>
  );
}
