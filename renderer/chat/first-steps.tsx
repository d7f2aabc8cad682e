import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import type { ChatInfo } from '../../shared/chat-info.ts';
import { changeSettings, useApp } from '../app/app-store.ts';
import { focusComposer, showSettings } from '../app/navigation.ts';
import { request, useAction } from '../app/request.ts';
import { SemanticProgress } from '../memory/semantic-recall.tsx';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { formatMegabytes } from '../ui/format.ts';
import { editDraft, useDrafts } from './composer/drafts.ts';
import { useChatProfile } from './composer/model-picker.tsx';
import { OtherSources } from './other-sources.tsx';

interface StepProps {
  number: number;
  title: string;
  done?: boolean;
  action: ReactNode;
  children: ReactNode;
  more?: ReactNode;
}

type Action = ReturnType<typeof useAction>;

function Step({ number, title, done, action, children, more }: StepProps): ReactNode {
  return (
    <li className={done ? 'step done' : 'step'}>
      <span className="step-number">{done ? <Check role="img" aria-label="Done" /> : number}</span>
      <div className="grow">
        <strong>{title}</strong>
        <p className="muted small">{children}</p>
        {more}
      </div>
      {!done && action}
    </li>
  );
}

/** What goes with Memory. Each is the same setting as its switch in Settings. */
function Companions({ action }: { action: Action }): ReactNode {
  const settings = useApp((state) => state.settings);
  const status = useApp((state) => state.semantic);
  const downloads = status.state === 'off' && !settings.semanticFolder && status.downloadBytes > 0;
  const labels = {
    semantic: `Recall by meaning${downloads ? ` (downloads ${formatMegabytes(status.downloadBytes)})` : ''}`,
    learning: 'Learning from your corrections',
  };
  return (
    <>
      <div className="companions small">
        {(['semantic', 'learning'] as const).map((name) => (
          <label key={name} className="choice">
            <input
              type="checkbox"
              checked={settings[name]}
              onChange={({ target }) => action.run(() => changeSettings({ [name]: target.checked }))}
            />
            {labels[name]}
          </label>
        ))}
      </div>
      <SemanticProgress />
    </>
  );
}

function Steps({ chat, model, action }: { chat: ChatInfo; model?: string; action: Action }): ReactNode {
  const memoryOn = chat.memory === 'on';

  function startRemembering(): void {
    const draft = useDrafts.getState()[chat.id] ?? '';
    if (!/^remember\b/i.test(draft)) editDraft(chat.id, `remember that ${draft}`);
    focusComposer();
  }

  return (
    <ol className="card">
      <Step
        number={1}
        title="Turn on Memory"
        done={memoryOn}
        more={<Companions action={action} />}
        action={
          <Button
            look="primary"
            busy={action.busy}
            onClick={() => action.run(() => request('chat.setMemory', { chatId: chat.id, on: true }))}
          >
            Turn on
          </Button>
        }
      >
        Facts are Markdown files on this machine, sent to your model as part of the prompt.
      </Step>
      <Step
        number={2}
        title="Tell it something"
        action={
          <Button look={memoryOn ? 'primary' : 'plain'} onClick={startRemembering}>
            Try it
          </Button>
        }
      >
        Begin with “remember that…”, then name your test command or a habit of your team.
      </Step>
      <Step
        number={3}
        title="Connect a model"
        done={model !== undefined}
        action={<Button onClick={() => showSettings('Models')}>Connect</Button>}
      >
        {model ? `This chat goes to ${model}.` : 'Needed for chatting and coding. Memory works without one.'}
      </Step>
    </ol>
  );
}

/** An empty chat: the ways to fill memory, and for those who are set up or have hidden them, a short reminder. */
export function FirstSteps({ project, chat }: { project: ProjectInfo; chat: ChatInfo }): ReactNode {
  const model = useChatProfile(chat).chosen?.model;
  const action = useAction();
  const isSetUp = chat.memory === 'on' && model !== undefined && project.chats.length > 1;
  const isShown = project.firstSteps !== false;
  const hasSteps = project.firstSteps ?? !isSetUp;
  const toggle = (): Promise<void> =>
    request('project.showFirstSteps', { projectId: project.id, shown: !isShown });
  return (
    <div className="first-steps">
      <h2>
        {hasSteps
          ? `Tell it once, and every chat in ${project.name} knows`
          : `What shall we do in ${project.name}?`}
      </h2>
      {hasSteps ? (
        <Steps chat={chat} model={model} action={action} />
      ) : (
        <p className="reminder muted">
          Ask a question or describe a change. Say “remember that…” to keep a fact, <code>@</code> to mention
          a file, or <code>/</code> for commands.
        </p>
      )}
      <Failure of={action} />
      {isShown && <OtherSources key={project.id} projectId={project.id} />}
      <Button look="link" once className="small" onClick={() => action.run(toggle)}>
        {isShown ? 'Hide first steps' : 'Show first steps'}
      </Button>
    </div>
  );
}
