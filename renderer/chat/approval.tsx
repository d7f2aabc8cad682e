import { Hand, ShieldAlert } from 'lucide-react';
import { type MouseEvent, type ReactNode, useState } from 'react';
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

/** It never takes the focus: an Enter that was meant for the composer must not approve anything. */
export function Approval({ itemId, question, approval, children }: ApprovalProps): ReactNode {
  const { chatId } = useChat();
  const [reason, setReason] = useState('');
  const action = useAction();

  function give(answer: ApprovalAnswer): void {
    void action.run(() => request('chat.approve', { chatId, itemId, answer }).then(focusComposer));
  }
  // The next question may appear in this one's place, under the second half of a double click.
  const allow = (choice: 'allow' | 'always') => (event: MouseEvent) => event.detail < 2 && give({ choice });
  const deny = (): void => give({ choice: 'deny', reason: reason.trim() || undefined });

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
        <Button look="primary" busy={action.busy} onClick={allow('allow')}>
          Allow
        </Button>
        {approval.always && (
          <Button busy={action.busy} onClick={allow('always')}>
            Always for this project
          </Button>
        )}
        <Button busy={action.busy} onClick={deny}>
          Deny
        </Button>
        <input
          className="grow"
          aria-label="Reason for denying"
          placeholder="Why not? (optional)"
          maxLength={4_000}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && !isComposing(event) && deny()}
        />
      </div>
      {approval.always && (
        <p className="muted small prose">
          “Always” covers: <TickedText text={revealHidden(approval.always)} />
        </p>
      )}
      <Failure of={action} />
    </section>
  );
}
