import './receipts.css';
import { Brain, Eraser, GraduationCap, Plug } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ReceiptItem } from '../../../shared/chat.ts';
import type { Receipt, ReceiptAction } from '../../../shared/receipts.ts';
import { useApp } from '../../app/app-store.ts';
import { showPage, showSettings } from '../../app/navigation.ts';
import { request, useAction } from '../../app/request.ts';
import { GuardOfferView, useGuardOffers } from '../../guards/guard-offers.tsx';
import { Failure } from '../../ui/banner.tsx';
import { Button } from '../../ui/button.tsx';
import { count, formatNumber } from '../../ui/format.ts';
import { LongList } from '../../ui/long-content.tsx';
import { TickedText } from '../../ui/ticked-text.tsx';
import { useChat } from '../chat-context.ts';
import { Changes, Extraction } from './changes.tsx';
import { MemoryList } from './memory-list.tsx';
import { ForgetEverything, ForgetWhich, MemoryOff, ReplaceOffer } from './questions.tsx';
import { Answer, ReceiptContext, type ReceiptOf } from './receipt-parts.tsx';

function Listing({ refs, total, topic }: ReceiptOf<'list'>): ReactNode {
  const seeAll = (
    <Button look="link" onClick={() => showPage('memories')}>
      See and edit all
    </Button>
  );
  if (total === 0 && topic) {
    return (
      <Answer icon={Brain} title={`No memory matches “${topic}”`}>
        <p>{seeAll}</p>
      </Answer>
    );
  }
  if (total === 0) {
    return (
      <Answer icon={Brain} title="Nothing is remembered yet">
        <p>Say “remember that…” to save a first fact.</p>
      </Answer>
    );
  }
  return (
    <Answer icon={Brain} title={count(total, 'memory', 'memories') + (topic ? ` about “${topic}”` : '')}>
      <MemoryList refs={refs} byType />
      <p>
        {total > refs.length && `These are ${formatNumber(refs.length)} of them. `}
        {seeAll}
      </p>
    </Answer>
  );
}

function NoModel({ refs, memoryOn }: ReceiptOf<'no-model'>): ReactNode {
  const connected = useApp((state) => state.model !== null);
  return (
    <Answer
      icon={Plug}
      title={`No model ${connected ? 'was' : 'is'} connected, so this is not a model's answer`}
    >
      {refs.length > 0 ? (
        <MemoryList heading="What memory holds on this" refs={refs} />
      ) : (
        <p className="muted">
          {memoryOn ? 'No memory bears on this message.' : 'Memory was off, so there was nothing to look up.'}
        </p>
      )}
      {!connected && (
        <div className="row">
          <Button onClick={() => showSettings('Models')}>Connect a model</Button>
        </div>
      )}
    </Answer>
  );
}

function Rules(props: { heading: string; rules: string[]; numbered?: boolean }): ReactNode {
  const { heading, rules, numbered } = props;
  if (rules.length === 0) return null;
  return (
    <div>
      <p className="list-heading">{heading}</p>
      <LongList items={rules} className={numbered ? 'bullets numbered' : 'bullets'}>
        {(text, index) => (
          <li key={index}>
            <TickedText text={text} />
          </li>
        )}
      </LongList>
    </div>
  );
}

function Learned({ candidates, accepted }: ReceiptOf<'learn'>): ReactNode {
  return (
    <Answer
      icon={GraduationCap}
      title={`${count(candidates.length, 'candidate')}, ${count(accepted.length, 'accepted rule')}`}
    >
      <Rules heading="Candidates" rules={candidates} numbered />
      <Rules heading="Accepted" rules={accepted} />
      <p className="muted">
        {candidates.length > 0 ? (
          <TickedText text="Answer with `/learn accept 1`, `/learn reject 1` or `/learn all`. " />
        ) : (
          'A candidate appears once its evidence repeats. '
        )}
        <Button look="link" onClick={() => showPage('learning')}>
          See the evidence
        </Button>
      </p>
    </Answer>
  );
}

function Content({ item }: { item: ReceiptItem }): ReactNode {
  const { receipt, settled = false } = item;
  switch (receipt.type) {
    case 'changes':
      if (receipt.changes.length === 0)
        return <Answer icon={Eraser} title="Nothing of that is stored any more" />;
      return (
        <>
          <Changes item={item} changes={receipt.changes} />
          {!settled && receipt.similar?.[0] && <ReplaceOffer similar={receipt.similar} />}
        </>
      );
    case 'extraction':
      return <Extraction item={item} outcome={receipt.outcome} />;
    case 'list':
      return <Listing {...receipt} />;
    case 'forget-which':
      return <ForgetWhich {...receipt} settled={settled} />;
    case 'forget-everything':
      return <ForgetEverything {...receipt} settled={settled} />;
    case 'memory-off':
      return <MemoryOff {...receipt} settled={settled} />;
    case 'no-model':
      return <NoModel {...receipt} />;
    case 'learn':
      return <Learned {...receipt} />;
  }
}

/** Most turns hold nothing to remember, and a line under each would read as a verdict on the work. */
function hasNothingToSay(receipt: Receipt): boolean {
  if (receipt.type !== 'extraction' || receipt.outcome.state !== 'done') return false;
  return receipt.outcome.changes.length === 0 && !receipt.outcome.secretSkipped;
}

export function ReceiptView({ item }: { item: ReceiptItem }): ReactNode {
  const { chatId } = useChat();
  const pending = useAction();
  const act = (action: ReceiptAction): Promise<void> =>
    pending.run(() => request('chat.act', { chatId, itemId: item.id, action }));
  const offers = useGuardOffers(item);
  if (hasNothingToSay(item.receipt) && offers.length === 0) return null;
  return (
    <ReceiptContext value={{ busy: pending.busy, act }}>
      <article className="receipt" aria-label="Receipt">
        {!hasNothingToSay(item.receipt) && <Content item={item} />}
        {offers.map((offer) => (
          <GuardOfferView key={JSON.stringify(offer.rule)} offer={offer} turnId={item.turnId} />
        ))}
        <Failure of={pending} />
      </article>
    </ReceiptContext>
  );
}
