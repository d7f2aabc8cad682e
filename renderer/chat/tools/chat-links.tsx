import type { ReactNode } from 'react';
import type { ChatPassageRef } from '../../../shared/chat.ts';
import { attempt, useApp } from '../../app/app-store.ts';
import { showChat } from '../../app/navigation.ts';
import { Button } from '../../ui/button.tsx';
import { formatMoment } from '../../ui/format.ts';

/** The places that the model was given excerpts from. */
export function ChatLinks({ passages }: { passages: ChatPassageRef[] }): ReactNode {
  const chats = useApp(({ projects }) => projects).flatMap((project) => project.chats);
  return (
    <ul className="chat-links small" aria-label="Found in earlier chats">
      {passages.map(({ chatId, itemId, at }) => {
        const title = chats.find(({ id }) => id === chatId)?.title;
        return (
          <li key={itemId} className="muted">
            {title ? (
              <Button look="link" onClick={() => attempt(showChat({ chatId, itemId }))}>
                {title}
              </Button>
            ) : (
              'A chat that was deleted'
            )}{' '}
            <time dateTime={at}>{formatMoment(at)}</time>
          </li>
        );
      })}
    </ul>
  );
}
