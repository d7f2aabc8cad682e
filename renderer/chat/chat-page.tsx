import './chat.css';
import { GitBranch } from 'lucide-react';
import { lazy, type ReactNode, Suspense, useDeferredValue, useEffect, useState } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import type { ChatInfo } from '../../shared/chat-info.ts';
import { showPage } from '../app/navigation.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { PageHeader } from '../ui/page.tsx';
import { BackgroundCommands } from './background-commands.tsx';
import { AutoWarning, ContextMeter, MemoryControl } from './chat-controls.tsx';
import { ChatMenu } from './chat-menu.tsx';
import { Composer } from './composer/composer.tsx';
import { closeTranscript, loadTranscript, useTranscript } from './transcript-store.ts';

// The composer must not wait for these, which bring the Markdown parser, zod and several dialogs.
const FirstSteps = lazy(async () => ({ default: (await import('./first-steps.tsx')).FirstSteps }));
const McpOffer = lazy(async () => ({ default: (await import('../settings/mcp-offer.tsx')).McpOffer }));
const Transcript = lazy(async () => ({ default: (await import('./transcript.tsx')).Transcript }));

const NAMED_FILES = 3;

function UnreadableFiles({ files }: { files: string[] }): ReactNode {
  const [dismissed, setDismissed] = useState<string[]>();
  if (files.length === 0 || files === dismissed) return null;
  // With its subfolder, or backup/MEMORY.md would pass for the index itself.
  const names = files.slice(0, NAMED_FILES).map((file) => file.replace(/^.*[\\/]memory[\\/]/, ''));
  const more = files.length > NAMED_FILES ? ` and ${files.length - NAMED_FILES} more` : '';
  return (
    <Banner
      tone="warning"
      actions={<Button onClick={() => showPage('memories')}>Review</Button>}
      onDismiss={() => setDismissed(files)}
    >
      Could not read {names.join(', ')}
      {more} in this project's memory. Nothing was changed, and the rest is in use.
    </Banner>
  );
}

export function ChatPage({ project, chat }: { project: ProjectInfo; chat: ChatInfo }): ReactNode {
  const content = useDeferredValue(
    useTranscript(({ chatId, items }) => {
      if (chatId !== chat.id || !items) return 'loading';
      return items.length > 0 ? 'items' : 'empty';
    }),
    'loading',
  );
  const offer = project.mcp.offers.find(({ declined }) => !declined);
  const error = useTranscript((open) => open.error);
  useEffect(() => {
    void loadTranscript(chat.id);
    return closeTranscript;
  }, [chat.id]);

  return (
    <>
      <PageHeader title={chat.title} subject={project.name}>
        {project.branch && (
          <span className="branch" title={project.branch}>
            <GitBranch role="img" aria-label="Git branch" />
            <span className="truncate">{project.branch}</span>
          </span>
        )}
        {chat.context && <ContextMeter {...chat.context} />}
        <MemoryControl chat={chat} />
        <ChatMenu chat={chat} />
      </PageHeader>
      <div className="banners">
        <AutoWarning key={chat.id} chat={chat} />
        <UnreadableFiles files={project.unreadable} />
        {offer && (
          <Suspense>
            <McpOffer key={offer.key} projectId={project.id} offer={offer} />
          </Suspense>
        )}
        <Failure of={{ error, reload: () => loadTranscript(chat.id) }} />
      </div>
      <div className="chat-body">
        <Suspense>
          {content === 'items' && <Transcript chat={chat} />}
          {content === 'empty' && <FirstSteps project={project} chat={chat} />}
        </Suspense>
      </div>
      <BackgroundCommands chat={chat} />
      <Composer chat={chat} />
    </>
  );
}
