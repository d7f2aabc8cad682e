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
import { attempt, selectedProject, useApp } from '../app/app-store.ts';
import {
  openProject,
  type Page,
  showPage,
  showSettings,
  startChat,
  useNavigation,
} from '../app/navigation.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { count } from '../ui/format.ts';
import { ProjectEntry } from './project-entry.tsx';

interface PageButtonProps {
  page: Page;
  label: string;
  icon: LucideIcon;
  newCandidates?: number;
}

function PageButton({ page, label, icon: Icon, newCandidates = 0 }: PageButtonProps): ReactNode {
  const current = useNavigation((navigation) => navigation.page === page);
  return (
    <button
      type="button"
      className="sidebar-row"
      aria-current={current ? 'page' : undefined}
      title={newCandidates > 0 ? count(newCandidates, 'new candidate') : undefined}
      onClick={() => (page === 'settings' ? showSettings() : showPage(page))}
    >
      <Icon />
      <span className="truncate">{label}</span>
      {newCandidates > 0 && (
        <span className="badge" aria-hidden>
          {newCandidates}
        </span>
      )}
    </button>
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
        {projects.length === 0 && <li className="sidebar-note">Folders that you open are listed here.</li>}
      </ul>
      <div className="sidebar-pages">
        <PageButton page="memories" label="Memories" icon={Brain} />
        <PageButton
          page="learning"
          label="Learning"
          icon={GraduationCap}
          newCandidates={project?.unseenCandidates}
        />
        <PageButton page="usage" label="Usage Stats" icon={ChartColumn} />
        <PageButton page="settings" label="Settings" icon={Settings} />
      </div>
    </nav>
  );
});
