// A memory's guard on the Memories page.
import { Shield } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeGuard, type Guard, ruleOf } from '../../shared/guard.ts';
import { type Memory, type MemoryRow, refKey, refOf } from '../../shared/memory.ts';
import { request } from '../app/request.ts';
import { useFactActions } from '../memory/fact-actions.ts';
import { usePage } from '../memory/page-store.ts';
import { Banner } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { count } from '../ui/format.ts';
import { LongText } from '../ui/long-content.tsx';
import { ListSection } from '../ui/page.tsx';
import { TickedText } from '../ui/ticked-text.tsx';
import './guards.css';

function EditButton({ memory, children }: { memory: Memory; children: ReactNode }): ReactNode {
  const { set } = usePage();
  return (
    <Button
      icon={memory.guard ? undefined : Shield}
      onClick={() => set({ dialog: { name: 'guard', memory } })}
    >
      {children}
    </Button>
  );
}

export function GuardPanel({ memory }: { memory: MemoryRow }): ReactNode {
  const { projectId, perform } = usePage();
  const { pin } = useFactActions()([memory]);
  const { guard, guardFault, counts, pinned } = memory;
  const change = (next: Guard | null, done: string): Promise<void> =>
    perform(request('memory.guard', { projectId, ref: refOf(memory), guard: next }), done);

  if (guardFault) {
    const replace = <EditButton memory={memory}>Replace the guard…</EditButton>;
    return (
      <Banner tone="warning" actions={replace}>
        {guardFault} Until then it stops nothing.
      </Banner>
    );
  }
  if (!guard) {
    const add = <EditButton memory={memory}>Add a guard…</EditButton>;
    if (counts.repeated === 0) return <div className="row">{add}</div>;
    return (
      <Banner
        actions={
          <>
            {add}
            {!pinned && <Button onClick={() => pin(true)}>Pin it</Button>}
          </>
        }
      >
        You have had to say this {count(counts.repeated + 1, 'time')}. A guard stops the calls that break it
        {pinned ? '.' : ', and a pin puts it first in every prompt.'}
      </Banner>
    );
  }
  const isOn = !guard.off && !guard.proposed;
  return (
    <section className="stack" aria-label="Guard">
      <div className="guard-note">
        <Shield />
        <p className="grow prose">
          <TickedText text={describeGuard(guard)} />
        </p>
      </div>
      <div className="row">
        <Button
          once
          onClick={() =>
            isOn
              ? change({ ...ruleOf(guard), off: true }, 'Guard switched off.')
              : change(ruleOf(guard), 'Guard switched on.')
          }
        >
          {isOn ? 'Switch off' : 'Switch on'}
        </Button>
        <EditButton memory={memory}>Edit or try…</EditButton>
        <Button once onClick={() => change(null, 'Guard removed. The memory stays.')}>
          Remove guard
        </Button>
      </div>
    </section>
  );
}

export function DamagedGuards({ memories }: { memories: Memory[] }): ReactNode {
  const { projectId, perform } = usePage();
  return (
    <ListSection
      items={memories}
      title="Damaged guards"
      hint="They stop nothing until they are mended. Their memories are still in use."
    >
      {(memory) => (
        <li key={refKey(memory)} className="row">
          <div className="grow prose">
            <LongText text={memory.content} limit={400} />
            <p className="warning-text small">{memory.guardFault}</p>
          </div>
          <Button
            title={memory.file}
            onClick={() => perform(request('memory.open', { projectId, ref: refOf(memory) }))}
          >
            Open the file
          </Button>
          <EditButton memory={memory}>Replace the guard…</EditButton>
        </li>
      )}
    </ListSection>
  );
}
