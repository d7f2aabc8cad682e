import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChatItem, SetAsideItem } from '../../shared/chat.ts';
import { Fold } from '../ui/fold.tsx';
import { Markdown } from './markdown/markdown.tsx';
import { ToolCall } from './tools/tool-call.tsx';
import { UserMessage } from './user-message.tsx';

function Earlier({ item }: { item: ChatItem }): ReactNode {
  if (item.kind === 'user') return <UserMessage item={item} editable={false} />;
  if (item.kind === 'assistant') return <Markdown text={item.text} />;
  if (item.kind === 'tool') return <ToolCall item={item} />;
  return item.kind === 'set-aside' && <SetAside item={item} />;
}

/** What followed a message before it was edited. It can still be read, but the model no longer sees it. */
export function SetAside({ item }: { item: SetAsideItem }): ReactNode {
  return (
    <Fold id={item.id} icon={History} summary="Set aside by an edit">
      {item.items.map((earlier) => (
        <Earlier key={earlier.id} item={earlier} />
      ))}
    </Fold>
  );
}
