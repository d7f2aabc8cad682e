import { Eraser, FileText, Folder, Pencil, Pin, PinOff, User, Users, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { type Memory, type MemoryRow, type MemorySource, refOf } from '../../shared/memory.ts';
import { ownIndexLine } from '../../shared/memory-labels.ts';
import { AGENT_NAMES, agentOf } from '../../shared/other-agents.ts';
import { useApp, useMemoryRevision } from '../app/app-store.ts';
import { TYPE_LABELS } from '../app/labels.ts';
import { showChat } from '../app/navigation.ts';
import { request, useQuery } from '../app/request.ts';
import { GuardPanel } from '../guards/guard-panel.tsx';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button, IconButton } from '../ui/button.tsx';
import { count, fileName, formatMoment } from '../ui/format.ts';
import { LongText } from '../ui/long-content.tsx';
import { Menu } from '../ui/menu.tsx';
import { Select } from '../ui/select.tsx';
import { useFactActions } from './fact-actions.ts';
import { FactHistory } from './history.tsx';
import { usePage } from './page-store.ts';

const SOURCES: Record<MemorySource, string> = {
  user: 'Saved by you',
  extracted: 'Picked out of a chat',
  agent: 'Saved by the agent',
  imported: 'Imported',
  file: 'Written by hand, or by another program',
};

export function sourceOf({ source, byAnotherAgent }: Memory): string {
  return byAnotherAgent ? 'Written by another agent' : SOURCES[source];
}

const PLACEMENTS: Record<MemoryRow['placement'], string> = {
  full: 'In full, in every chat',
  line: 'As one line; in full when it bears on a message',
  recall: 'Only when it bears on a message',
};

/** The user's words that a memory or a proposal came from, and the way back to them. */
export function Origin({ quote, chatId }: Pick<Memory, 'quote' | 'chatId'>): ReactNode {
  const { perform } = usePage();
  const chatExists = useApp((state) =>
    state.projects.some(({ chats }) => chats.some(({ id }) => id === chatId)),
  );
  const agent = agentOf(chatId);
  if (!quote && !chatExists) return null;
  return (
    <blockquote className="origin">
      {quote && (
        <p className="prose">
          You said{agent && ` to ${AGENT_NAMES[agent]}`}: “{quote}”
        </p>
      )}
      {chatId && chatExists && (
        <Button look="link" onClick={() => perform(showChat({ chatId, quote }))}>
          Show in the chat
        </Button>
      )}
    </blockquote>
  );
}

function Particulars({ memory }: { memory: MemoryRow }): ReactNode {
  const actions = useFactActions()([memory]);
  const entries: Record<string, ReactNode> = {
    'Index line': ownIndexLine(memory),
    Type: <Select aria-label="Type" value={memory.type} options={TYPE_LABELS} onChange={actions.retype} />,
    Scope:
      memory.scope === 'personal' ? "All your projects. A project's own fact outranks it." : 'This project',
    Tags: memory.tags.join(', '),
    Source: sourceOf(memory),
    Saved: formatMoment(memory.createdAt),
    Changed: memory.updatedAt !== memory.createdAt && formatMoment(memory.updatedAt),
    Given: memory.counts.given > 0 && count(memory.counts.given, 'time'),
    Caught: (memory.guard || memory.counts.caught > 0) && count(memory.counts.caught, 'call'),
    'Said again': memory.counts.repeated > 0 && count(memory.counts.repeated, 'time'),
    'Last given': memory.lastGivenAt ? formatMoment(memory.lastGivenAt) : 'Not yet given to a model',
    Sent: PLACEMENTS[memory.placement],
    File: <span title={memory.file}>{fileName(memory.file)}</span>,
  };
  return (
    <dl className="particulars">
      {Object.entries(entries).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function FactDetail({ row, onClose }: { row: MemoryRow; onClose(): void }): ReactNode {
  const { projectId, set, perform } = usePage();
  const ref = refOf(row);
  // The list may have scrolled or been filtered away from this row, so the panel follows the file itself.
  const lookup = useQuery('memory.lookup', { projectId, refs: [ref] }, useMemoryRevision());
  const { lastGivenAt, counts, outdated, placement } = row;
  const memory = { ...(lookup.data?.[0] ?? row), lastGivenAt, counts, outdated, placement };
  const actions = useFactActions()([memory]);
  const panel = useRef<HTMLElement>(null);
  const gone = lookup.data?.[0] === null;

  useEffect(() => {
    if (gone) onClose();
  }, [gone, onClose]);
  useEffect(() => {
    const opener = document.activeElement;
    panel.current?.focus();
    return () => {
      if (opener instanceof HTMLElement && document.activeElement === document.body) opener.focus();
    };
  }, []);

  return (
    <aside
      ref={panel}
      className="fact-detail"
      aria-label="Details"
      tabIndex={-1}
      onKeyDown={(event) =>
        event.key === 'Escape' && !panel.current?.querySelector(':popover-open') && onClose()
      }
    >
      <div className="fact-detail-bar">
        <Button icon={Pencil} onClick={() => set({ dialog: { name: 'edit', memory } })}>
          Edit
        </Button>
        <Button
          icon={memory.pinned ? PinOff : Pin}
          title="Pinned facts go into the prompt first"
          onClick={() => actions.pin(!memory.pinned)}
        >
          {memory.pinned ? 'Unpin' : 'Pin'}
        </Button>
        <Button icon={Eraser} onClick={actions.forget}>
          Forget
        </Button>
        <span className="spacer" />
        <Menu
          label="More for this fact"
          items={[
            memory.scope === 'project'
              ? { label: 'Use in all projects', icon: User, run: () => actions.move('personal') }
              : { label: 'Use in this project only', icon: Folder, run: () => actions.move('project') },
            {
              label: 'Move to AGENTS.md…',
              icon: Users,
              run: () => set({ dialog: { name: 'share', refs: [ref] } }),
            },
            {
              label: 'Open the file',
              icon: FileText,
              run: () => perform(request('memory.open', { projectId, ref })),
            },
          ]}
        />
        <IconButton icon={X} label="Close the details" onClick={onClose} />
      </div>
      <Failure of={lookup} />
      <p className="fact-text prose">
        <LongText text={memory.content} />
      </p>
      {memory.outdated && <Banner tone="warning">May be outdated: {memory.outdated}</Banner>}
      <Origin quote={memory.quote} chatId={memory.chatId} />
      <GuardPanel memory={memory} />
      <Particulars memory={memory} />
      <FactHistory memory={memory} />
    </aside>
  );
}
