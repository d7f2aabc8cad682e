import { Download, Pencil, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ChatInfo } from '../../shared/chat-info.ts';
import { attempt } from '../app/app-store.ts';
import { request } from '../app/request.ts';
import { FormDialog } from '../ui/dialog.tsx';
import { Menu } from '../ui/menu.tsx';

function RenameDialog({ chat, onClose }: { chat: ChatInfo; onClose(): void }): ReactNode {
  const [title, setTitle] = useState(chat.title);
  return (
    <FormDialog
      title="Rename chat"
      submit="Rename"
      disabled={!title.trim()}
      onClose={onClose}
      onSubmit={() => request('chat.rename', { chatId: chat.id, title })}
    >
      <input
        aria-label="Title"
        maxLength={200}
        value={title}
        onFocus={(event) => event.target.select()}
        onChange={(event) => setTitle(event.target.value)}
      />
    </FormDialog>
  );
}

export function ChatMenu({ chat }: { chat: ChatInfo }): ReactNode {
  const [asking, setAsking] = useState<'rename' | 'delete'>();
  const close = (): void => setAsking(undefined);
  const chatId = chat.id;
  return (
    <>
      <Menu
        label="Chat actions"
        items={[
          { label: 'Rename…', icon: Pencil, run: () => setAsking('rename') },
          { label: 'Export…', icon: Download, run: () => attempt(request('chat.export', { chatId })) },
          { label: 'Delete…', icon: Trash2, danger: true, run: () => setAsking('delete') },
        ]}
      />
      {asking === 'rename' && <RenameDialog chat={chat} onClose={close} />}
      {asking === 'delete' && (
        <FormDialog
          title="Delete this chat?"
          submit="Delete"
          danger
          onClose={close}
          onSubmit={() => request('chat.delete', { chatId })}
        >
          <p>“{chat.title}” will be deleted for good. What was remembered from it stays in memory.</p>
        </FormDialog>
      )}
    </>
  );
}
