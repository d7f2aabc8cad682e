import { RotateCcw, Scissors } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { ChatItem, NoticeItem } from '../../shared/chat.ts';
import { showSettings } from '../app/navigation.ts';
import { request, useAction } from '../app/request.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Diff } from '../ui/code/diff.tsx';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Fold } from '../ui/fold.tsx';
import { LongText } from '../ui/long-content.tsx';
import { ChangesView } from './changes/changes-view.tsx';
import { useChat } from './chat-context.ts';
import { Markdown } from './markdown/markdown.tsx';
import { ReceiptView } from './receipts/receipt-view.tsx';
import { Reply } from './reply.tsx';
import { SetAside } from './set-aside.tsx';
import { RunView } from './tools/run-view.tsx';
import { ToolCall } from './tools/tool-call.tsx';
import type { Given } from './turns.ts';
import { UserMessage } from './user-message.tsx';

interface ItemProps {
  item: ChatItem;
  /** The run of looks that the item begins. */
  run?: ChatItem[];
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

function Diffs({ item }: { item: NoticeItem }): ReactNode {
  return item.diffs?.map(({ path, diff }) => (
    <Fold
      key={path}
      id={`${item.id} ${path}`}
      startsOpen
      summary={<span className="tool-subject truncate">{path}</span>}
    >
      <Diff diff={diff} />
    </Fold>
  ));
}

function Content({ item, run, given, canRetry }: ItemProps): ReactNode {
  if (run) return <RunView first={item} run={run} />;
  switch (item.kind) {
    case 'user':
      return <UserMessage item={item} />;
    case 'assistant':
      return <Reply item={item} given={given} />;
    case 'tool':
      return <ToolCall item={item} />;
    case 'receipt':
      return <ReceiptView item={item} />;
    case 'changes':
      return <ChangesView item={item} />;
    case 'set-aside':
      return <SetAside item={item} />;
    case 'notice':
      if (item.diffs) return <Diffs item={item} />;
      return <Notice item={item} canRetry={canRetry} />;
    case 'summary':
      return (
        <Fold
          id={item.id}
          icon={Scissors}
          summary="From here on, the model sees a summary of the earlier chat"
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
