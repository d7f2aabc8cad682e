import { Paperclip, Pencil } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';
import type { UserItem } from '../../shared/chat.ts';
import { imagesOfMessage } from '../../shared/images.ts';
import { focusComposer } from '../app/navigation.ts';
import { request, useAction } from '../app/request.ts';
import { isComposing } from '../ui/arrow-keys.ts';
import { Failure } from '../ui/banner.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { LongText } from '../ui/long-content.tsx';
import { useChat } from './chat-context.ts';
import { FileLink } from './files/file-link.tsx';
import { Thumbnails } from './images.tsx';

interface Edit {
  text: string;
  images?: string[];
}

/** Each message that is being edited, by its id. It outlasts scrolling away and switching chats. */
const useEdits = create<Record<string, Edit | undefined>>(() => ({}));

function MessageEditor({ item, text, images }: Edit & { item: UserItem }): ReactNode {
  const empty = !text.trim() && !images?.length;
  const { chatId } = useChat();
  const action = useAction();
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, []);

  function close(): void {
    useEdits.setState({ [item.id]: undefined });
    focusComposer();
  }

  function send(): void {
    if (action.busy || empty) return;
    void action.run(() => request('chat.edit', { chatId, itemId: item.id, text, images }).then(close));
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (isComposing(event) || event.shiftKey) return;
    if (event.key === 'Enter') send();
    else if (event.key === 'Escape' && text === item.text) close();
    else return;
    event.preventDefault();
  }

  return (
    <div className="message-editor stack">
      <Thumbnails
        chatId={chatId}
        ids={images}
        onRemove={(id) =>
          useEdits.setState({ [item.id]: { text, images: images?.filter((other) => other !== id) } })
        }
      />
      <textarea
        ref={field}
        aria-label="Edited text"
        value={text}
        spellCheck={false}
        onChange={({ target }) => useEdits.setState({ [item.id]: { text: target.value, images } })}
        onKeyDown={onKeyDown}
      />
      <Failure of={action} />
      <div className="row">
        <span className="grow muted small">
          What follows is set aside. Files and memories stay as they are.
        </span>
        <Button onClick={close}>Cancel</Button>
        <Button look="primary" busy={action.busy} disabled={empty} onClick={send}>
          Go on from here
        </Button>
      </div>
    </div>
  );
}

export function UserMessage({ item, editable = true }: { item: UserItem; editable?: boolean }): ReactNode {
  const { chatId } = useChat();
  const edited = useEdits((edits) => edits[item.id]);
  if (editable && edited !== undefined) return <MessageEditor item={item} {...edited} />;
  return (
    <div className="user-row">
      {editable && (
        <IconButton
          icon={Pencil}
          label="Edit and resend"
          onClick={() => useEdits.setState({ [item.id]: { text: item.text, images: item.images } })}
        />
      )}
      <article className="user-message" aria-label="You">
        <Thumbnails chatId={chatId} ids={imagesOfMessage(item)} />
        <p className="prose">
          <LongText text={item.text} />
        </p>
        {item.attachments?.map(({ path, image }) => (
          <p key={path} className="line small">
            <Paperclip />
            <span className="truncate">
              {image ? path : <FileLink reference={{ path }}>{path}</FileLink>}
            </span>
          </p>
        ))}
      </article>
    </div>
  );
}
