import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProjectInfo } from '../../shared/app-state.ts';
import type { ChatInfo } from '../../shared/chat.ts';
import { focusComposer, showSettings } from '../app/navigation.ts';
import { request, useAction } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { editDraft, useDrafts } from './composer/drafts.ts';
import { useChatProfile } from './composer/model-picker.tsx';

interface StepProps {
  number: number;
  title: string;
  done?: boolean;
  action: ReactNode;
  children: ReactNode;
}

function Step({ number, title, done, action, children }: StepProps): ReactNode {
  return (
    <li className={done ? 'step done' : 'step'}>
      <span className="step-number">{done ? <Check role="img" aria-label="Done" /> : number}</span>
      <div className="grow">
        <strong>{title}</strong>
        <p className="muted small">{children}</p>
      </div>
      {!done && action}
    </li>
  );
}

/** An empty chat: the way to a first remembered fact, and for those who are set up, a short reminder. */
export function FirstSteps({ project, chat }: { project: ProjectInfo; chat: ChatInfo }): ReactNode {
  const model = useChatProfile(chat).chosen?.model;
  const action = useAction();
  const memoryOn = chat.memory === 'on';

  function startRemembering(): void {
    const draft = useDrafts.getState()[chat.id] ?? '';
    if (!/^remember\b/i.test(draft)) editDraft(chat.id, `remember that ${draft}`);
    focusComposer();
  }

  if (memoryOn && model && project.chats.length > 1) {
    return (
      <div className="empty-state">
        <h2>What shall we do in {project.name}?</h2>
        <p>
          Ask a question or describe a change. Say “remember that…” to keep a fact, <code>@</code> to mention
          a file, or <code>/</code> for commands.
        </p>
      </div>
    );
  }

  return (
    <div className="first-steps">
      <h2>Tell it once, and every chat in {project.name} knows</h2>
      <ol className="card">
        <Step
          number={1}
          title="Turn on Memory"
          done={memoryOn}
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
          {model
            ? `This chat goes to ${model}.`
            : 'Needed for chatting and coding. Memory works without one.'}
        </Step>
      </ol>
      <Failure of={action} />
    </div>
  );
}
