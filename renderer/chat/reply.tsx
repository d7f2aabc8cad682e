import { Brain, Lightbulb } from 'lucide-react';
import type { ReactNode } from 'react';
import type { AssistantItem } from '../../shared/chat.ts';
import { refKey } from '../../shared/memory.ts';
import { CopyButton } from '../ui/button.tsx';
import { Fold } from '../ui/fold.tsx';
import { count } from '../ui/format.ts';
import { LongText } from '../ui/long-content.tsx';
import { Markdown } from './markdown/markdown.tsx';
import { MemoryList } from './receipts/memory-list.tsx';
import type { Given } from './turns.ts';

const CUT_SHORT: Partial<Record<AssistantItem['status'], string>> = {
  stopped: 'Stopped',
  failed: 'The reply broke off',
};

function GivenMemories({ id, recalled, standing, leftOut }: Given & { id: string }): ReactNode {
  const total = new Set([...recalled, ...standing].map(refKey)).size;
  if (total === 0) return null;
  return (
    <Fold id={`${id} given`} icon={Brain} summary={`Given ${count(total, 'memory', 'memories')}`}>
      {recalled.length > 0 && <MemoryList heading="Recalled for this message" refs={recalled} />}
      {standing.length > 0 && <MemoryList heading="In the prompt throughout this chat" refs={standing} />}
      {leftOut > 0 && (
        <p className="muted small">
          The prompt had no room for {count(leftOut, 'other')}. They are recalled when they bear on a message.
        </p>
      )}
    </Fold>
  );
}

export function Reply({ item, given }: { item: AssistantItem; given?: Given }): ReactNode {
  const streaming = item.status === 'streaming';
  const cutShort = CUT_SHORT[item.status];
  const hasText = item.text.trim() !== '';
  if (!hasText && !item.reasoning && item.status !== 'stopped') return null;
  return (
    <article className="reply" aria-label="Tacit" aria-busy={streaming}>
      {item.reasoning && (
        <Fold
          id={`${item.id} reasoning`}
          icon={Lightbulb}
          summary={streaming && !hasText ? 'Thinking…' : 'Reasoning'}
        >
          <p className="prose muted">
            <LongText text={item.reasoning.trim()} limit={20_000} />
          </p>
        </Fold>
      )}
      {hasText && <Markdown text={item.text} />}
      {cutShort && <p className="line small">{cutShort}</p>}
      {hasText && !streaming && (
        <div className="reply-copy">
          <CopyButton text={item.text} label="Copy the reply" />
        </div>
      )}
      {given && !streaming && <GivenMemories id={item.id} {...given} />}
    </article>
  );
}
