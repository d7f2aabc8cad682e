// What a chat shows of guards. Like any memory's text, theirs is looked up and not kept in the transcript.
import './guards.css';
import { ShieldAlert, ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ToolItem } from '../../shared/chat.ts';
import { describeGuard } from '../../shared/guard.ts';
import { type Memory, type MemoryRef, refKey } from '../../shared/memory.ts';
import { attempt } from '../app/app-store.ts';
import { request } from '../app/request.ts';
import { useChat } from '../chat/chat-context.ts';
import { useMemories } from '../chat/receipts/memory-list.tsx';
import { Button } from '../ui/button.tsx';
import { LongText } from '../ui/long-content.tsx';
import { TickedText } from '../ui/ticked-text.tsx';

function Rules({ lead, memories }: { lead: string; memories: Memory[] }): ReactNode {
  return (
    <p className="grow prose">
      <strong>{lead}</strong>
      {memories.map((memory) => (
        <span key={refKey(memory)}>
          {' '}
          “<LongText text={memory.content} limit={300} />”
        </span>
      ))}
    </p>
  );
}

/** Under a call that a guard stopped, and in the question about its second try. */
export function StoppedNote({ item: { id, status, guard } }: { item: ToolItem }): ReactNode {
  const { chatId } = useChat();
  const { memories } = useMemories(guard?.by ?? []);
  const isAllowed = guard?.passFrom || guard?.passed;
  return (
    <div className="guard-note">
      <ShieldCheck />
      <Rules lead={memories.length > 0 ? 'Stopped by your rule' : 'Stopped by a guard'} memories={memories} />
      {isAllowed && <span className="muted">Allowed once</span>}
      {!isAllowed && status === 'denied' && memories.length > 0 && (
        <Button look="link" once onClick={() => attempt(request('chat.allowOnce', { chatId, itemId: id }))}>
          Allow once
        </Button>
      )}
    </div>
  );
}

export function BrokenNote({ path, refs }: { path: string; refs: MemoryRef[] }): ReactNode {
  const { memories } = useMemories(refs);
  if (memories.length === 0) return null;
  return (
    <div className="guard-note broken">
      <ShieldAlert />
      <Rules lead={`${path} was changed in spite of a guard`} memories={memories} />
    </div>
  );
}

export function GuardOf({ memory }: { memory: MemoryRef }): ReactNode {
  const guard = useMemories([memory]).memories[0]?.guard;
  return guard && <TickedText text={describeGuard(guard)} />;
}
