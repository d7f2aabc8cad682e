import './background-commands.css';
import { SquareTerminal, X } from 'lucide-react';
import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { BackgroundInfo, ChatInfo } from '../../shared/chat-info.ts';
import { attempt } from '../app/app-store.ts';
import { request, usePolling, useQuery } from '../app/request.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { CodeBox } from '../ui/code-box.tsx';
import { Fold } from '../ui/fold.tsx';
import { revealHidden } from '../ui/format.ts';

const REFRESH_MS = 500;
const NEAR_END_PX = 24;

const STATES: Record<BackgroundInfo['state'], { label: string; look: string }> = {
  running: { label: 'Running', look: 'tag accent' },
  done: { label: 'Finished', look: 'tag' },
  failed: { label: 'Failed', look: 'tag removed' },
  stopped: { label: 'Stopped', look: 'tag' },
};

interface CommandProps {
  chatId: string;
  info: BackgroundInfo;
}

/** Asked for only while it is unfolded, so a server that logs all day costs the window nothing. */
function Output({ chatId, info: { id, ending } }: CommandProps): ReactNode {
  const output = useQuery('chat.commandOutput', { chatId, id }, ending ? 1 : 0);
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  usePolling(output, ending ? undefined : REFRESH_MS);

  const text = [output.data, ending && `[${ending}]`].filter(Boolean).join('\n');
  useLayoutEffect(() => {
    if (text && following.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [text]);
  return (
    <CodeBox
      ref={box}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
      }}
    >
      {text || 'No output yet.'}
    </CodeBox>
  );
}

function Command({ chatId, info }: CommandProps): ReactNode {
  const { id, state } = info;
  const command = revealHidden(info.command);
  const summary = (
    <>
      <span className="tool-subject truncate" title={command}>
        {command}
      </span>
      <span className={STATES[state].look}>{STATES[state].label}</span>
    </>
  );
  return (
    <li>
      <Fold id={`${chatId}/background/${id}`} icon={SquareTerminal} summary={summary}>
        <Output chatId={chatId} info={info} />
      </Fold>
      {state === 'running' ? (
        <Button
          look="quiet"
          aria-label={`Stop ${command}`}
          onClick={() => attempt(request('chat.stopCommand', { chatId, id }))}
        >
          Stop
        </Button>
      ) : (
        <IconButton
          icon={X}
          label={`Dismiss ${command}`}
          once
          onClick={() => attempt(request('chat.dismissCommand', { chatId, id }))}
        />
      )}
    </li>
  );
}

/** The strip above the composer. */
export function BackgroundCommands({ chat }: { chat: ChatInfo }): ReactNode {
  if (!chat.background?.length) return null;
  return (
    <section className="background-commands" aria-label="Background commands">
      <ul>
        {chat.background.map((info) => (
          <Command key={info.id} chatId={chat.id} info={info} />
        ))}
      </ul>
    </section>
  );
}
