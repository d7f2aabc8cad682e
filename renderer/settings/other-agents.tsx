import { type ReactNode, useState } from 'react';
import { AGENT_NAMES, type AgentId, type AgentStatus } from '../../shared/other-agents.ts';
import { useApp } from '../app/app-store.ts';
import { request, usePolling, useQuery } from '../app/request.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Diff } from '../ui/code/diff.tsx';
import { FormDialog } from '../ui/dialog.tsx';
import { formatMoment } from '../ui/format.ts';
import { Section } from '../ui/page.tsx';

const REFRESH_MS = 3_000;

interface Wish {
  agent: AgentId;
  connect: boolean;
}

/** Shows the change to the agent's settings before it is made. */
function ConnectDialog({ wish, onClose }: { wish: Wish; onClose(): void }): ReactNode {
  const preview = useQuery('agents.preview', wish);
  const memory = useApp((state) => state.settings.memory);
  const verb = wish.connect ? 'Connect' : 'Disconnect';
  return (
    <FormDialog
      wide
      title={`${verb} ${AGENT_NAMES[wish.agent]}`}
      submit={verb}
      disabled={!preview.data}
      onClose={onClose}
      onSubmit={() => request('agents.apply', wish)}
    >
      <Failure of={preview} />
      {preview.data && (
        <ul className="bullets">
          {wish.connect && !memory && <li>This turns Memory on.</li>}
          {preview.data.notes.map((note) => (
            <li key={note}>{note}</li>
          ))}
        </ul>
      )}
      {preview.data?.files.map(({ file, diff }) => (
        <div key={file} className="stack">
          <code>{file}</code>
          <Diff diff={diff} />
        </div>
      ))}
    </FormDialog>
  );
}

function AgentRow({ status, onWish }: { status: AgentStatus; onWish(wish: Wish): void }): ReactNode {
  const { agent, connected, saving, lastHeardAt, nextStep, problems } = status;
  const name = AGENT_NAMES[agent];
  const verb = connected ? 'Disconnect' : 'Connect';
  const heard = lastHeardAt ? `Last heard from ${formatMoment(lastHeardAt)}.` : 'Not heard from yet.';
  const again = <Button onClick={() => onWish({ agent, connect: true })}>Connect again…</Button>;
  return (
    <div className="stack">
      <div className="row">
        <div className="grow">
          <h3 className="setting-name">{name}</h3>
          <p className="field-hint">{connected ? `Connected. ${heard} ${saving}` : 'Not connected.'}</p>
        </div>
        <Button aria-label={`${verb} ${name}`} onClick={() => onWish({ agent, connect: !connected })}>
          {verb}…
        </Button>
      </div>
      {nextStep && <Banner>{nextStep}</Banner>}
      {problems.map(({ reason }) => (
        <Banner
          key={reason}
          tone="warning"
          actions={connected && reason.endsWith('Connect it again.') && again}
        >
          {reason}
        </Banner>
      ))}
    </div>
  );
}

export function useAgents(): {
  statuses: ReturnType<typeof useQuery<'agents.status'>>;
  dialog: ReactNode;
  ask(wish: Wish): void;
} {
  const [wish, ask] = useState<Wish>();
  const statuses = useQuery('agents.status', {});
  usePolling(statuses, REFRESH_MS);
  const close = (): void => {
    ask(undefined);
    statuses.reload();
  };
  return { statuses, ask, dialog: wish && <ConnectDialog wish={wish} onClose={close} /> };
}

export function OtherAgents(): ReactNode {
  const { statuses, dialog, ask } = useAgents();
  return (
    <Section title="Other agents" hint="Give them this same memory. What you tell one, all of them know.">
      <div className="card">
        {statuses.data?.map((status) => (
          <AgentRow key={status.agent} status={status} onWish={ask} />
        ))}
        <Failure of={statuses} />
      </div>
      {dialog}
    </Section>
  );
}

/** For under the Memory switch while it is off, since the hooks go on without the app. */
export function StillConnected(): ReactNode {
  const { statuses, dialog, ask } = useAgents();
  const connected = statuses.data?.filter((status) => status.connected) ?? [];
  return (
    <>
      {connected.map(({ agent }) => (
        <Banner
          key={agent}
          tone="warning"
          actions={<Button onClick={() => ask({ agent, connect: false })}>Disconnect…</Button>}
        >
          {AGENT_NAMES[agent]} is still connected, so it goes on reading and saving memory.
        </Banner>
      ))}
      {dialog}
    </>
  );
}
