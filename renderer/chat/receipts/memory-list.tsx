import type { ReactNode } from 'react';
import { MEMORY_TYPES, type Memory, type MemoryRef, refKey } from '../../../shared/memory.ts';
import { useMemoryRevision } from '../../app/app-store.ts';
import { TYPE_LABELS } from '../../app/labels.ts';
import { useQuery } from '../../app/request.ts';
import { Failure } from '../../ui/banner.tsx';
import { count } from '../../ui/format.ts';
import { LongList, LongText } from '../../ui/long-content.tsx';
import { useChat } from '../chat-context.ts';

interface MemoryListProps {
  refs: MemoryRef[];
  heading?: string;
  byType?: boolean;
  /** A button for each memory. */
  action?(memory: Memory): ReactNode;
}

function Group({ heading, memories, action }: Partial<MemoryListProps> & { memories: Memory[] }): ReactNode {
  if (memories.length === 0) return null;
  return (
    <div>
      {heading && <p className="list-heading">{heading}</p>}
      <LongList items={memories} className="bullets">
        {(memory) => (
          <li key={refKey(memory)}>
            <span className="prose">
              <LongText text={memory.content} limit={400} />
            </span>{' '}
            {memory.scope === 'personal' && <span className="tag">personal</span>} {action?.(memory)}
          </li>
        )}
      </LongList>
    </div>
  );
}

/** A transcript holds ids only. The text is looked up as it is now, so what was forgotten shows nowhere. */
export function useMemories(refs: MemoryRef[]): {
  memories: Memory[];
  gone: number;
  error?: string;
  reload(): void;
} {
  const { projectId, memory } = useChat();
  const asked = memory === 'off' ? null : { projectId, refs };
  const { data = [], error, reload } = useQuery('memory.lookup', asked, useMemoryRevision());
  const memories = data.filter((found) => found !== null);
  return { memories, gone: data.length - memories.length, error, reload };
}

export function MemoryList({ refs, heading, byType, action }: MemoryListProps): ReactNode {
  const { memories, gone, ...lookup } = useMemories(refs);
  if (useChat().memory === 'off') return <p className="muted">Turn memory on to see the text.</p>;
  return (
    <>
      {byType ? (
        MEMORY_TYPES.map((type) => (
          <Group
            key={type}
            heading={TYPE_LABELS[type]}
            memories={memories.filter((each) => each.type === type)}
          />
        ))
      ) : (
        <Group heading={heading} memories={memories} action={action} />
      )}
      {gone > 0 && (
        <p className="muted small">{count(gone, 'memory is', 'memories are')} no longer stored.</p>
      )}
      <Failure of={lookup} />
    </>
  );
}
