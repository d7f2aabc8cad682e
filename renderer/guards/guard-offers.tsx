import { Shield } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReceiptItem } from '../../shared/chat.ts';
import { describeRule, type GuardOffer } from '../../shared/guard.ts';
import { useMemoryRevision } from '../app/app-store.ts';
import { useQuery } from '../app/request.ts';
import { useChat } from '../chat/chat-context.ts';
import { ReceiptButton } from '../chat/receipts/receipt-parts.tsx';
import { TickedText } from '../ui/ticked-text.tsx';
import { EarlierCalls } from './earlier-calls.tsx';

export function useGuardOffers({ id: itemId, receipt, settled }: ReceiptItem): GuardOffer[] {
  const { chatId, memory } = useChat();
  const changed =
    receipt.type === 'changes' || (receipt.type === 'extraction' && receipt.outcome.state !== 'waiting');
  const asks = changed && !settled && memory === 'on';
  // Accepting a proposal changes the receipt a moment after it changes memory.
  const revision = useMemoryRevision() + JSON.stringify(receipt).length;
  return useQuery('chat.guardOffers', asks ? { chatId, itemId } : null, revision).data ?? [];
}

export function GuardOfferView({ offer, turnId }: { offer: GuardOffer; turnId: string }): ReactNode {
  const { projectId } = useChat();
  const { ref, rule, confirmed } = offer;
  return (
    <section className="answer" aria-label="Guard offer">
      <Shield />
      <div className="stack">
        <strong className="prose">
          <TickedText text={`Stop ${describeRule(rule)}?`} />
        </strong>
        <p className="muted small">
          {confirmed && 'Checked: it stops the call that you denied. '}
          {!ref && 'Your reason is saved as the rule. '}A guard holds in every mode, and in the agents that
          you have connected.
        </p>
        <EarlierCalls projectId={projectId} rule={rule} exceptItemId={confirmed ? turnId : undefined} />
        <div className="row">
          <ReceiptButton look="primary" does={{ type: 'guard', rule }}>
            Add guard
          </ReceiptButton>
          <ReceiptButton does={{ type: 'dismiss' }}>No thanks</ReceiptButton>
        </div>
      </div>
    </section>
  );
}
