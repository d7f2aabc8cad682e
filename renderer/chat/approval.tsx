import { Hand, ShieldAlert } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { create } from 'zustand';
import type { ApprovalAnswer, ApprovalRequest } from '../../shared/chat.ts';
import { focusComposer } from '../app/navigation.ts';
import { request, useAction } from '../app/request.ts';
import { isComposing } from '../ui/arrow-keys.ts';
import { Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { revealHidden } from '../ui/format.ts';
import { TickedText } from '../ui/ticked-text.tsx';
import { useChat } from './chat-context.ts';

interface ApprovalProps {
  itemId: string;
  question: string;
  approval: ApprovalRequest;
  /** The command or the diff. */
  children: ReactNode;
}

interface Typed {
  reason?: string;
  prefixes?: string[];
}

const ALLOW_KEYS = `${navigator.platform.startsWith('Mac') ? 'Cmd' : 'Ctrl'}+Shift+Enter`;

/** By item, and outside the component, which unmounts when it scrolls away or another chat is opened. */
const useTyped = create<Record<string, Typed | undefined>>(() => ({}));

/** It never takes the focus: an Enter that was meant for the composer must not approve anything. */
export function Approval({ itemId, question, approval, children }: ApprovalProps): ReactNode {
  const { chatId } = useChat();
  const typed = useTyped((all) => all[itemId]);
  const { reason = '', prefixes = approval.prefixes?.map(({ prefix }) => prefix) } = typed ?? {};
  const type = (change: Typed): void => useTyped.setState({ [itemId]: { ...typed, ...change } });
  const action = useAction();

  function give(answer: ApprovalAnswer): void {
    void action.run(async () => {
      await request('chat.approve', { chatId, itemId, answer });
      // A call can ask again, as for a redirect to another host.
      useTyped.setState({ [itemId]: undefined });
      focusComposer();
    });
  }
  const deny = (): void => give({ choice: 'deny', reason: reason.trim() || undefined });

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== 'Enter' || !event.shiftKey || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      // A key that is held down must not answer the next question too, nor one that a dialog hides.
      if (!event.repeat && !action.busy && !document.querySelector('dialog[open]')) give({ choice: 'allow' });
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  });

  return (
    <section className="approval stack" aria-label={question}>
      <div className="row">
        <Hand className="warning-text" />
        <strong>{question}</strong>
      </div>
      {approval.warning && (
        <p className="line warning-text">
          <ShieldAlert />
          {approval.warning}
        </p>
      )}
      {children}
      <div className="row">
        <Button
          once
          look="primary"
          title={ALLOW_KEYS}
          busy={action.busy}
          onClick={() => give({ choice: 'allow' })}
        >
          Allow
        </Button>
        {approval.always && (
          <Button once busy={action.busy} onClick={() => give({ choice: 'always', prefixes })}>
            Always for this project
          </Button>
        )}
        <Button once busy={action.busy} onClick={deny}>
          Deny
        </Button>
        <input
          className="grow"
          aria-label="Reason for denying"
          placeholder="Why not? (optional)"
          maxLength={4_000}
          value={reason}
          onChange={(event) => type({ reason: event.target.value })}
          onKeyDown={(event) => event.key === 'Enter' && !isComposing(event) && deny()}
        />
      </div>
      {prefixes && (
        <div className="row approval-prefixes">
          <span className="muted small">“Always” covers commands that start with</span>
          {approval.prefixes?.map(({ words }, at) => (
            <input
              key={at}
              aria-label={prefixes.length > 1 ? `Command prefix ${at + 1}` : 'Command prefix'}
              title={revealHidden(words.join(' '))}
              spellCheck={false}
              value={prefixes[at]}
              onChange={(event) =>
                type({ prefixes: prefixes.map((old, n) => (n === at ? event.target.value : old)) })
              }
            />
          ))}
        </div>
      )}
      {approval.always && !prefixes && (
        <p className="muted small prose">
          “Always” covers: <TickedText text={revealHidden(approval.always)} />
        </p>
      )}
      <Failure of={action} />
    </section>
  );
}
