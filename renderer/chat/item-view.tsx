import { Paperclip, RotateCcw, Scissors } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { ChatItem, NoticeItem, UserItem } from '../../shared/chat.ts';
import { showSettings } from '../app/navigation.ts';
import { request, useAction } from '../app/request.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Fold } from '../ui/fold.tsx';
import { LongText } from '../ui/long-content.tsx';
import { useChat } from './chat-context.ts';
import { Markdown } from './markdown/markdown.tsx';
import { ReceiptView } from './receipts/receipt-view.tsx';
import { Reply } from './reply.tsx';
import { ToolCall } from './tool-call.tsx';
import type { Given } from './turns.ts';

interface ItemProps {
  item: ChatItem;
  given?: Given;
  canRetry: boolean;
}

function Retry(): ReactNode {
  const { chatId } = useChat();
  const action = useAction();
  return (
    <>
      <Button
        icon={RotateCcw}
        busy={action.busy}
        onClick={() => action.run(() => request('chat.retry', { chatId }))}
      >
        Retry
      </Button>
      {action.error && (
        <span className="danger-text" role="alert">
          {action.error}
        </span>
      )}
    </>
  );
}

function UserMessage({ item }: { item: UserItem }): ReactNode {
  return (
    <article className="user-message" aria-label="You">
      <p className="prose">
        <LongText text={item.text} />
      </p>
      {item.attachments?.map(({ path }) => (
        <p key={path} className="line small">
          <Paperclip />
          <span className="truncate">{path}</span>
        </p>
      ))}
    </article>
  );
}

function Notice({ item, canRetry }: { item: NoticeItem; canRetry: boolean }): ReactNode {
  const actions = (
    <>
      {canRetry && <Retry />}
      {item.actions?.includes('open-models') && (
        <Button onClick={() => showSettings('Models')}>Open Models</Button>
      )}
      {item.actions?.includes('open-general') && (
        <Button onClick={() => showSettings('General')}>Open General</Button>
      )}
    </>
  );
  return (
    <Banner tone={item.level} actions={actions}>
      <LongText text={item.text} />
    </Banner>
  );
}

function Content({ item, given, canRetry }: ItemProps): ReactNode {
  switch (item.kind) {
    case 'user':
      return <UserMessage item={item} />;
    case 'assistant':
      return <Reply item={item} given={given} />;
    case 'tool':
      return <ToolCall item={item} />;
    case 'receipt':
      return <ReceiptView item={item} />;
    case 'notice':
      return <Notice item={item} canRetry={canRetry} />;
    case 'summary':
      return (
        <Fold
          id={item.id}
          summary={
            <>
              <Scissors />
              <span className="truncate">From here on, the model sees a summary of the earlier chat</span>
            </>
          }
        >
          <Markdown text={item.text} />
        </Fold>
      );
  }
}

export const ItemView = memo(function ItemView(props: ItemProps): ReactNode {
  return (
    <ErrorBoundary what="This part of the chat">
      <Content {...props} />
      {props.canRetry && props.item.kind !== 'notice' && (
        <div className="row retry">
          <Retry />
        </div>
      )}
    </ErrorBoundary>
  );
});
