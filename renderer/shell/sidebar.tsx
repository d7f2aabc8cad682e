import {
  Brain,
  ChartColumn,
  FolderPlus,
  GraduationCap,
  type LucideIcon,
  Search,
  Settings,
  SquarePen,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { attempt, selectedProject, useApp, useMemoryRevision } from '../app/app-store.ts';
import {
  openProject,
  type Page,
  showPage,
  showSettings,
  startChat,
  useNavigation,
} from '../app/navigation.ts';
import { useQuery } from '../app/request.ts';
import { reviewCount } from '../memory/review-count.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { count } from '../ui/format.ts';
import { ProjectEntry } from './project-entry.tsx';

interface PageButtonProps {
  page: Page;
  label: string;
  icon: LucideIcon;
  /** How many things wait on that page, and the same in words. */
  waiting?: number;
  waitingText?: string;
}

function PageButton({ page, label, icon: Icon, waiting = 0, waitingText }: PageButtonProps): ReactNode {
  const current = useNavigation((navigation) => navigation.page === page);
  return (
    <button
      type="button"
      className="sidebar-row"
      aria-current={current ? 'page' : undefined}
      title={waiting > 0 ? waitingText : undefined}
      onClick={() => (page === 'settings' ? showSettings() : showPage(page))}
    >
      <Icon />
      <span className="truncate">{label}</span>
      {waiting > 0 && (
        <span className="badge" aria-hidden>
          {waiting}
        </span>
      )}
    </button>
  );
}

/** With memory off, nothing is read to count. */
function MemoriesButton({ projectId }: { projectId?: string }): ReactNode {
  const on = useApp((state) => state.settings.memory);
  const { data } = useQuery('memory.overview', on && projectId ? { projectId } : null, useMemoryRevision());
  const waiting = data ? reviewCount(data) : 0;
  return (
    <PageButton
      page="memories"
      label="Memories"
      icon={Brain}
      waiting={waiting}
      waitingText={`${waiting} to review`}
    />
  );
}

export const Sidebar = memo(function Sidebar(): ReactNode {
  const projects = useApp((state) => state.projects);
  const project = useApp(selectedProject);
  return (
    <nav className="sidebar" aria-label="Projects and pages">
      <div className="sidebar-top">
        <Button icon={SquarePen} onClick={() => attempt(startChat(project?.id))}>
          New chat
        </Button>
        <IconButton
          icon={Search}
          label="Search chats"
          onClick={() => useNavigation.setState({ searching: true })}
        />
      </div>
      <div className="sidebar-heading">
        Projects
        <IconButton icon={FolderPlus} label="Open a project" onClick={() => attempt(openProject())} />
      </div>
      <ul className="sidebar-projects">
        {projects.map((each) => (
          <ProjectEntry key={each.id} project={each} current={each.id === project?.id} />
        ))}
      </ul>
      <div className="sidebar-pages">
        <MemoriesButton key={project?.id} projectId={project?.missing ? undefined : project?.id} />
        <PageButton
          page="learning"
          label="Learning"
          icon={GraduationCap}
          waiting={project?.unseenCandidates}
          waitingText={count(project?.unseenCandidates ?? 0, 'new candidate')}
        />
        <PageButton page="usage" label="Usage Stats" icon={ChartColumn} />
        <PageButton page="settings" label="Settings" icon={Settings} />
      </div>
    </nav>
  );
});
