// The guards that a receipt offers. They are worked out when it is shown, since a transcript keeps no memory's words.

import { isDeepStrictEqual } from 'node:util';
import type { ReceiptItem, ToolItem } from '../../../shared/chat.ts';
import type { GuardedCall, GuardOffer, GuardRule } from '../../../shared/guard.ts';
import { type Memory, type MemoryChange, refOf } from '../../../shared/memory.ts';
import { changesOf } from '../../../shared/receipts.ts';
import { guardedCallOf } from '../../agent/permissions/guarding.ts';
import type { Engine } from '../../memory/types.ts';
import type { Chat } from '../chat.ts';

const NEAREST_RULES = 5;

function deniedCall(chat: Chat, { turnId }: ReceiptItem): ToolItem | undefined {
  const item = chat.transcript.get(turnId);
  return item?.kind === 'tool' ? item : undefined;
}

export async function guardOffers(chat: Chat, item: ReceiptItem): Promise<GuardOffer[]> {
  const changes = changesOf(item.receipt);
  const isPending = item.receipt.type === 'extraction' && item.receipt.outcome.state === 'waiting';
  if (item.settled || isPending || chat.memoryState() !== 'on') return [];
  const denied = deniedCall(chat, item);
  const corrected = denied && guardedCallOf(denied);
  if (denied ? !corrected : !changes.some(({ ref }) => ref)) return [];
  const engine = await chat.project.memory();
  if (corrected && (await engine.guards.stopping([corrected])).length > 0) return [];
  if (changes.length > 0)
    return offersOn(
      engine,
      changes.flatMap(({ ref }) => (ref && engine.get(ref)) ?? []),
      corrected,
    );

  // Extraction kept nothing of the reason: the rule is stored already, or it was not taken for one.
  const reason = denied?.denialReason ?? '';
  const rule = await engine.guards.suggest(reason, corrected);
  if (!rule || (await engine.extraction.forgets()).after(denied?.at ?? '').covers(reason)) return [];
  const [stored] = await offersOn(engine, await engine.recall.search(reason, NEAREST_RULES), corrected);
  return [stored ?? { rule, confirmed: true }];
}

async function offersOn(
  { guards }: Engine,
  memories: Memory[],
  corrected?: GuardedCall,
): Promise<GuardOffer[]> {
  const offers: GuardOffer[] = [];
  for (const memory of memories.filter(({ guard, guardFault }) => !guard && !guardFault)) {
    const { content, quote } = memory;
    const rule =
      (await guards.suggest(content, corrected)) ?? (quote && (await guards.suggest(quote, corrected)));
    if (rule && !offers.some((offer) => isDeepStrictEqual(offer.rule, rule)))
      offers.push({ ref: refOf(memory), rule, confirmed: corrected !== undefined });
  }
  return offers;
}

/** Undefined if the receipt does not offer this guard. */
export async function acceptGuard(
  chat: Chat,
  item: ReceiptItem,
  guard: GuardRule,
): Promise<MemoryChange[] | undefined> {
  const offer = (await guardOffers(chat, item)).find(({ rule }) => isDeepStrictEqual(rule, guard));
  if (!offer) return undefined;
  const { edits } = await chat.project.memory();
  const content = deniedCall(chat, item)?.denialReason ?? '';
  const draft = {
    content,
    quote: content,
    type: 'feedback',
    source: 'user',
    chatId: chat.id,
    guard,
  } as const;
  const made = offer.ref
    ? await edits.update([offer.ref], { guard })
    : [(await edits.remember(draft, 'project')).change];
  return made.map((change) => ({ ...change, ofGuard: true }));
}
