import { CornerDownRight } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { ChatInfo } from '../../../shared/chat-info.ts';
import { attempt } from '../../app/app-store.ts';
import { focusComposer } from '../../app/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { Thumbnails } from '../images.tsx';
import { takeBack, useRestored } from './drafts.ts';

/** Messages sent during a turn, until the model's next step takes them. */
export function WaitingMessages({ chat }: { chat: ChatInfo }): ReactNode {
  const restored = useRestored((chats) => chats[chat.id]);
  // The turn was stopped, failed or was cut off by a crash, so no step will come.
  const stranded = restored && chat.activity === 'idle' && chat.waiting.length > 0;
  useEffect(() => {
    if (stranded) attempt(takeBack(chat.id));
  }, [stranded, chat.id]);
  if (chat.activity === 'idle' || chat.waiting.length === 0) return null;

  return (
    <ul className="waiting-messages" aria-label="Waiting for the next step">
      {chat.waiting.map(({ id, text, images }) => (
        <li key={id} className="row">
          <CornerDownRight />
          <Thumbnails chatId={chat.id} ids={images} />
          <span className="grow truncate">{text}</span>
          <span className="muted small">
            {chat.activity === 'needs-approval' ? 'Goes once you allow or deny' : 'Goes with the next step'}
          </span>
          <Button look="quiet" once onClick={() => attempt(takeBack(chat.id, id).then(focusComposer))}>
            Take back
          </Button>
        </li>
      ))}
    </ul>
  );
}
