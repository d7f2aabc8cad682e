import {
  Circle,
  CircleAlert,
  Folder,
  FolderOpen,
  FolderX,
  Hand,
  Link,
  LoaderCircle,
  SquarePen,
  X,
} from 'lucide-react';
import { memo, type ReactNode, useState } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import type { ChatInfo } from '../../shared/chat-info.ts';
import { attempt, useApp } from '../app/app-store.ts';
import { showChat, startChat, useNavigation } from '../app/navigation.ts';
import { request } from '../app/request.ts';
import { ChatMenu } from '../chat/chat-menu.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { count, formatMoment } from '../ui/format.ts';
import { LongList } from '../ui/long-content.tsx';
import { Menu } from '../ui/menu.tsx';
import { ChatDate } from './chat-date.tsx';

function ChatMark({ chat: { activity, unseen } }: { chat: ChatInfo }): ReactNode {
  if (activity === 'running') return <LoaderCircle className="spin" role="img" aria-label="Running" />;
  if (activity === 'needs-approval')
    return <Hand className="warning-text" role="img" aria-label="Needs approval" />;
  if (unseen === 'failed') return <CircleAlert className="danger-text" role="img" aria-label="Failed" />;
  return unseen && <Circle className="unseen" role="img" aria-label="Finished" />;
}

const ChatEntry = memo(function ChatEntry({ chat }: { chat: ChatInfo }): ReactNode {
  const selected = useApp((state) => state.selected?.chatId === chat.id);
  const onChatPage = useNavigation((navigation) => navigation.page === 'chat');
  return (
    <li className="sidebar-entry">
      <a
        href={`#${chat.id}`}
        className="sidebar-row chat-row"
        title={`${chat.title}\n${formatMoment(chat.updatedAt)}`}
        draggable={false}
        aria-current={selected && onChatPage ? 'page' : undefined}
        onClick={(event) => {
          event.preventDefault();
          void attempt(showChat({ chatId: chat.id }));
        }}
      >
        <ChatMark chat={chat} />
        <span className="truncate">{chat.title}</span>
      </a>
      {chat.activity === 'idle' && !chat.unseen && <ChatDate iso={chat.updatedAt} />}
      <ChatMenu chat={chat} />
    </li>
  );
});

function ProjectIcon({ missing, current }: { missing: boolean; current: boolean }): ReactNode {
  if (missing) return <FolderX />;
  return current ? <FolderOpen /> : <Folder />;
}

/** What closing the project would stop, in words. Empty if nothing. */
function workIn({ chats }: ProjectInfo): string {
  const turns = chats.filter(({ activity }) => activity !== 'idle').length;
  const commands = chats
    .flatMap(({ background = [] }) => background)
    .filter(({ state }) => state === 'running').length;
  const parts = [
    turns > 0 && count(turns, 'running chat'),
    commands > 0 && count(commands, 'background command'),
  ];
  return parts.filter(Boolean).join(' and ');
}

/** The current project lists its chats. Another lists only those at work or with news, so that none is missed. */
export const ProjectEntry = memo(function ProjectEntry(props: {
  project: ProjectInfo;
  current: boolean;
}): ReactNode {
  const { project, current } = props;
  const projectId = project.id;
  const chats = current
    ? project.chats
    : project.chats.filter((chat) => chat.activity !== 'idle' || chat.unseen);
  const [stopping, setStopping] = useState('');
  const close = (): Promise<void> => request('project.close', { projectId });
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
            project.relinks.some(({ declined }) => declined) && {
              label: 'Offer to relink again',
              icon: Link,
              run: () => attempt(request('project.offerRelinks', { projectId })),
            },
            {
              label: 'Close project',
              icon: X,
              run: () => (workIn(project) ? setStopping(workIn(project)) : attempt(close())),
            },
          ]}
        />
      </div>
      <LongList items={chats} step={20}>
        {(chat) => <ChatEntry key={chat.id} chat={chat} />}
      </LongList>
      {stopping && (
        <FormDialog
          title={`Close ${project.name}?`}
          submit="Stop and close"
          danger
          onClose={() => setStopping('')}
          onSubmit={close}
        >
          <p>This stops {stopping}. All that the project holds returns when you open the folder again.</p>
        </FormDialog>
      )}
    </li>
  );
});
