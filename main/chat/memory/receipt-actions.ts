import { isDeepStrictEqual } from 'node:util';
import type { ChatItem, ReceiptItem } from '../../../shared/chat.ts';
import { TacitError } from '../../../shared/errors.ts';
import { type MemoryChange, refKey } from '../../../shared/memory.ts';
import type { Receipt, ReceiptAction } from '../../../shared/receipts.ts';
import { changesOf } from '../../../shared/receipts.ts';
import { parseIntent } from '../../memory/requests.ts';
import type { Chat } from '../chat.ts';
import { acceptGuard } from './guard-offers.ts';
import { answerRequest } from './requests.ts';

function withChanges(receipt: Receipt, changes: MemoryChange[]): Receipt {
  return receipt.type === 'extraction' && receipt.outcome.state === 'done'
    ? { ...receipt, outcome: { ...receipt.outcome, changes } }
    : { type: 'changes', changes };
}

function notOnOffer(): never {
  throw new TacitError('conflict', 'This receipt no longer offers that. Nothing was changed.');
}

const actionsUnderWay = new WeakMap<ReceiptItem, { action: ReceiptAction; done: Promise<void> }>();

/** Does what a receipt's button says, and rewrites the receipt from the store's result. */
export async function actOnReceipt(chat: Chat, itemId: string, action: ReceiptAction): Promise<void> {
  const item = chat.transcript.get(itemId);
  if (item?.kind !== 'receipt') notOnOffer();
  // Run twice, a forget would replace its own receipt with one that has nothing to undo.
  const first = actionsUnderWay.get(item);
  if (first)
    return isDeepStrictEqual(first.action, action)
      ? first.done
      : first.done.then(() => actOnReceipt(chat, itemId, action));
  const done = outcomeOf(chat, item, action)
    .then((outcome) => void chat.transcript.put({ ...item, ...outcome }))
    .finally(() => actionsUnderWay.delete(item));
  actionsUnderWay.set(item, { action, done });
  return done;
}

async function outcomeOf(
  chat: Chat,
  item: ReceiptItem,
  action: ReceiptAction,
): Promise<Partial<ReceiptItem>> {
  const { receipt, undone = [] } = item;
  if (action.type === 'dismiss') return { settled: true };
  if (action.type === 'confirm') return item.settled ? notOnOffer() : { receipt: await confirm(chat, item) };

  const { edits, extraction } = await chat.project.memory();
  const changes = changesOf(receipt);
  switch (action.type) {
    case 'undo': {
      const indexes = action.index === undefined ? [...changes.keys()] : [action.index];
      const open = new Set(indexes.filter((index) => changes[index]));
      for (const index of undone) open.delete(index);
      if (open.size === 0) notOnOffer();
      await edits.undo(changes.filter((_, index) => open.has(index)));
      return { undone: [...undone, ...open], settled: true };
    }
    case 'decide': {
      const [made] = await extraction.decide(changes[action.index]?.key ?? notOnOffer(), action.accept);
      if (!made) return { undone: [...undone, action.index] };
      return { receipt: withChanges(receipt, changes.with(action.index, made)) };
    }
    case 'replace': {
      const offered = receipt.type === 'changes' && !item.settled ? (receipt.similar ?? []) : [];
      if (!offered.some((ref) => refKey(ref) === refKey(action.ref))) notOnOffer();
      const removed = await edits.remove(action.ref, changes[0]?.ref);
      return { receipt: withChanges(receipt, [...changes, ...removed]) };
    }
    case 'guard': {
      const made = (await acceptGuard(chat, item, action.rule)) ?? notOnOffer();
      return { receipt: withChanges(receipt, [...changes, ...made]) };
    }
    case 'forget':
      if (receipt.type !== 'forget-which') notOnOffer();
      return { receipt: withChanges(receipt, await edits.forget(action.refs)) };
  }
}

async function confirm(chat: Chat, { receipt, turnId }: ReceiptItem): Promise<Receipt> {
  if (receipt.type === 'forget-everything') {
    const { edits } = await chat.project.memory();
    return { type: 'changes', changes: await edits.forgetEverything(receipt.scope) };
  }
  const message = chat.transcript.get(turnId);
  if (receipt.type !== 'memory-off' || message?.kind !== 'user') notOnOffer();
  await chat.setMemory(true);
  const request = { intent: parseIntent(message.text) ?? notOnOffer(), alsoForModel: false };
  return (await answerRequest(chat, request, message)) ?? notOnOffer();
}

/** A typed answer to the question that the last receipt asks. The terminal has no buttons. */
export function typedAnswer(last: ChatItem | undefined, text: string): ReceiptAction | undefined {
  if (last?.kind !== 'receipt' || last.settled) return undefined;
  const answer = text.trim().replace(/[.!。！]$/, '');
  if (last.receipt.type === 'forget-everything' && (last.receipt.count > 0 || last.receipt.proposals)) {
    if (/^(y|yes|是|是的|确认|确定)$/i.test(answer)) return { type: 'confirm' };
    if (/^(n|no|不|不要|取消)$/i.test(answer)) return { type: 'dismiss' };
  }
  const chosen =
    last.receipt.type === 'forget-which' &&
    /^\d+$/.test(answer) &&
    last.receipt.candidates[Number(answer) - 1];
  return chosen ? { type: 'forget', refs: [chosen] } : undefined;
}
