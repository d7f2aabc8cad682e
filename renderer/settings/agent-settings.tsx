import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import { changeSettings, selectedProject, useApp } from '../app/app-store.ts';
import { AUTO_WARNING, MODE_LABELS } from '../app/labels.ts';
import { request, useAction, useQuery } from '../app/request.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Section } from '../ui/page.tsx';
import { TickedText } from '../ui/ticked-text.tsx';
import { ChoiceSetting } from './setting.tsx';

const SAVE_DELAY_MS = 400;

function Instructions(): ReactNode {
  const saved = useApp((state) => state.settings.instructions);
  const [text, setText] = useState(saved);
  const action = useAction();
  const save = useEffectEvent(() => {
    if (text !== saved) void action.run(() => changeSettings({ instructions: text }));
  });
  // After a pause in typing, and on leaving the page.
  useEffect(() => {
    const timer = setTimeout(save, SAVE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [text]);
  useEffect(() => () => save(), []);

  return (
    <div className="stack">
      <Field
        label="Instructions"
        hint="Sent with every chat in every project, beside the project's AGENTS.md. They outrank memory."
      >
        {(control) => (
          <textarea
            {...control}
            maxLength={20_000}
            placeholder="For example: answer briefly, and never commit unless I ask."
            value={text}
            onChange={(event) => setText(event.target.value)}
          />
        )}
      </Field>
      <Failure of={action} />
    </div>
  );
}

function AlwaysAllowed({ project }: { project: ProjectInfo }): ReactNode {
  const projectId = project.id;
  const allowed = useQuery('project.allowed', { projectId }, project.mcp.offers.length);
  const action = useAction();
  if (!allowed.data?.length && !allowed.error) return null;
  return (
    <div className="stack">
      <h3 className="setting-name">Always allowed in {project.name}</h3>
      {allowed.data?.map(({ key, text }) => (
        <div key={key} className="row">
          <span className="grow prose">
            <TickedText text={text} />
          </span>
          <Button
            busy={action.busy}
            onClick={() =>
              action.run(() => request('project.revoke', { projectId, key }).then(allowed.reload))
            }
          >
            Revoke
          </Button>
        </div>
      ))}
      <Failure of={allowed.error ? allowed : action} />
    </div>
  );
}

export function AgentSettings(): ReactNode {
  const project = useApp(selectedProject);
  const mode = useApp((state) => state.settings.approvalMode);
  return (
    <Section title="How the agent works">
      <div className="card">
        <Instructions />
        <ChoiceSetting
          name="approvalMode"
          label="Mode for new chats"
          hint="Commands that only read, such as git status, run in every mode. Reading or editing a file outside the project always asks. Approval is not a sandbox."
          options={MODE_LABELS}
        >
          {mode === 'auto' && <Banner tone="warning">{AUTO_WARNING}</Banner>}
        </ChoiceSetting>
        {project && <AlwaysAllowed key={project.id} project={project} />}
      </div>
    </Section>
  );
}

export function AppearanceSettings(): ReactNode {
  return (
    <Section title="Appearance">
      <div className="card">
        <ChoiceSetting
          name="theme"
          label="Theme"
          options={{ system: 'System', light: 'Light', dark: 'Dark' }}
        />
      </div>
    </Section>
  );
}
