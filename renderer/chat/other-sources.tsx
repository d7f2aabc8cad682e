import type { ReactNode } from 'react';
import { AGENT_NAMES } from '../../shared/other-agents.ts';
import { useApp } from '../app/app-store.ts';
import { showMemories } from '../app/navigation.ts';
import { CatchUp } from '../memory/catch-up.tsx';
import { useFoundImports } from '../memory/found-imports.ts';
import { useAgents } from '../settings/other-agents.tsx';
import { Button } from '../ui/button.tsx';

function Agents(): ReactNode {
  const { statuses, dialog, ask } = useAgents();
  const all = statuses.data ?? [];
  const connected = all.filter((status) => status.connected);
  return (
    <div className="row">
      <div className="grow">
        <strong>Share it with your other agents</strong>
        <p className="muted small">
          {connected
            .map(({ agent, nextStep = '' }) => `${AGENT_NAMES[agent]} is connected. ${nextStep}`)
            .join(' ') || 'What you tell one, all of them know.'}
        </p>
      </div>
      {all
        .filter((status) => !status.connected)
        .map(({ agent }) => (
          <Button key={agent} onClick={() => ask({ agent, connect: true })}>
            {AGENT_NAMES[agent]}…
          </Button>
        ))}
      {dialog}
    </div>
  );
}

/** The ways to a memory that does not start empty: the other agents, their earlier chats, and other tools' files. */
export function OtherSources({ projectId }: { projectId: string }): ReactNode {
  // Looking for imports opens the project's memory, which stays closed while it is off.
  const found = useFoundImports(
    projectId,
    useApp((state) => state.settings.memory),
  );
  return (
    <section className="card" aria-label="Other sources">
      <Agents />
      <CatchUp
        title="Catch up on earlier chats"
        projectId={projectId}
        onReview={() => showMemories('review')}
      />
      <div className="row">
        <div className="grow">
          <strong>Bring in what other tools know</strong>
          <p className="muted small">{found ?? 'From Claude Code, Cursor and others, or from a list.'}</p>
        </div>
        <Button onClick={() => showMemories('import')}>Import…</Button>
      </div>
    </section>
  );
}
