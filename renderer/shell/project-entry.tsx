import { Folder, FolderOpen, FolderX, Hand, Link, LoaderCircle, SquarePen, X } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import type { ChatInfo } from '../../shared/chat.ts';
import { attempt, useApp } from '../app/app-store.ts';
import { showChat, startChat, useNavigation } from '../app/navigation.ts';
import { request } from '../app/request.ts';
import { ChatMenu } from '../chat/chat-menu.tsx';
import { LongList } from '../ui/long-content.tsx';
import { Menu } from '../ui/menu.tsx';

const ChatEntry = memo(function ChatEntry({ chat }: { chat: ChatInfo }): ReactNode {
  const selected = useApp((state) => state.selected?.chatId === chat.id);
  const onChatPage = useNavigation((navigation) => navigation.page === 'chat');
  return (
    <li className="sidebar-entry">
      <a
        href={`#${chat.id}`}
        className="sidebar-row chat-row"
        title={chat.title}
        draggable={false}
        aria-current={selected && onChatPage ? 'page' : undefined}
        onClick={(event) => {
          event.preventDefault();
          void attempt(showChat({ chatId: chat.id }));
        }}
      >
        {chat.activity === 'running' && <LoaderCircle className="spin" role="img" aria-label="Running" />}
        {chat.activity === 'needs-approval' && (
          <Hand className="warning-text" role="img" aria-label="Needs approval" />
        )}
        <span className="truncate">{chat.title}</span>
      </a>
      <ChatMenu chat={chat} />
    </li>
  );
});

function ProjectIcon({ missing, current }: { missing: boolean; current: boolean }): ReactNode {
  if (missing) return <FolderX />;
  return current ? <FolderOpen /> : <Folder />;
}

/** The current project lists its chats. Another lists only those at work, so that none waits unseen. */
export const ProjectEntry = memo(function ProjectEntry(props: {
  project: ProjectInfo;
  current: boolean;
}): ReactNode {
  const { project, current } = props;
  const projectId = project.id;
  const chats = current ? project.chats : project.chats.filter((chat) => chat.activity !== 'idle');
  return (
    <li>
      <div className="sidebar-entry">
        <button
          type="button"
          className="sidebar-row project-row"
          title={project.folder}
          aria-expanded={current}
          onClick={() => attempt(request('project.select', { projectId }))}
        >
          <ProjectIcon missing={project.missing} current={current} />
          <span className="truncate">{project.name}</span>
          {project.missing && <span className="tag warning">missing</span>}
        </button>
        <Menu
          label="Project actions"
          items={[
            { label: 'Start a chat', icon: SquarePen, run: () => attempt(startChat(projectId)) },
            ...(project.relinks.some(({ declined }) => declined)
              ? [
                  {
                    label: 'Offer to relink again',
                    icon: Link,
                    run: () => attempt(request('project.offerRelinks', { projectId })),
                  },
                ]
              : []),
            { label: 'Close project', icon: X, run: () => attempt(request('project.close', { projectId })) },
          ]}
        />
      </div>
      <LongList items={chats} step={20}>
        {(chat) => <ChatEntry key={chat.id} chat={chat} />}
      </LongList>
    </li>
  );
});
