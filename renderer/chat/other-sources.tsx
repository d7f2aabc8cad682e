import type { ReactNode } from 'react';
import { AGENT_NAMES } from '../../shared/other-agents.ts';
import { useApp } from '../app/app-store.ts';
import { showMemories, showSettings } from '../app/navigation.ts';
import { CatchUp } from '../memory/catch-up.tsx';
import { useFoundImports } from '../memory/found-imports.ts';
import { useAgents } from '../settings/other-agents.tsx';
import { Button } from '../ui/button.tsx';

function Source({ title, hint, children }: { title: string; hint: string; children: ReactNode }): ReactNode {
  return (
    <div className="row">
      <div className="grow">
        <strong>{title}</strong>
        <p className="muted small">{hint}</p>
      </div>
      {children}
    </div>
  );
}

function Agents(): ReactNode {
  const { statuses, dialog, ask } = useAgents();
  const all = statuses.data ?? [];
  const connected = all
    .filter((status) => status.connected)
    .map(({ agent, nextStep = '' }) => `${AGENT_NAMES[agent]} is connected. ${nextStep}`);
  return (
    <Source
      title="Share it with your other agents"
      hint={connected.join(' ') || 'What you tell one, all of them know.'}
    >
      {all
        .filter((status) => !status.connected)
        .map(({ agent }) => (
          <Button key={agent} onClick={() => ask({ agent, connect: true })}>
            {AGENT_NAMES[agent]}…
          </Button>
        ))}
      {dialog}
    </Source>
  );
}

/** The ways to a memory that does not start empty: the other agents, their earlier chats, other machines and other tools. */
export function OtherSources({ projectId }: { projectId: string }): ReactNode {
  const memory = useApp((state) => state.settings.memory);
  const syncs = useApp((state) => state.sync.projects[projectId] !== undefined);
  // Looking for imports opens the project's memory, which stays closed while it is off.
  const found = useFoundImports(projectId, memory);
  return (
    <section className="card" aria-label="Other sources">
      <Agents />
      <CatchUp
        title="Catch up on earlier chats"
        projectId={projectId}
        onReview={() => showMemories('review')}
      />
      {!syncs && (
        <Source title="Keep it on your other machines" hint="Through a git repository of your own.">
          <Button onClick={() => showSettings('Connections')}>Sync…</Button>
        </Source>
      )}
      <Source
        title="Bring in what other tools know"
        hint={found ?? 'From Claude Code, Cursor and others, or from a list.'}
      >
        <Button onClick={() => showMemories('import')}>Import…</Button>
      </Source>
    </section>
  );
}
