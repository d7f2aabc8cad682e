// The app's own answers about memory, and what their buttons ask for.
import type { GuardRule } from './guard.ts';
import type { ExtractionOutcome, MemoryChange, MemoryRef } from './memory.ts';

export type Receipt =
  /** `similar` are stored memories that the one just saved may replace. */
  | { type: 'changes'; changes: MemoryChange[]; similar?: MemoryRef[] }
  | { type: 'extraction'; outcome: ExtractionOutcome }
  /** `refs` is capped; `total` is not. */
  | { type: 'list'; refs: MemoryRef[]; total: number; topic?: string }
  /** An unclear forget. With no candidates, nothing matched. It is `besideReply` if the model got the message too. */
  | { type: 'forget-which'; candidates: MemoryRef[]; besideReply?: boolean }
  | { type: 'forget-everything'; scope: MemoryRef['scope']; count: number; proposals?: number }
  /** A memory request while memory is off or paused. */
  | { type: 'memory-off'; request: 'remember' | 'forget' | 'list' }
  /** The answer when no model is connected: the memories that bear on the message. */
  | { type: 'no-model'; refs: MemoryRef[]; memoryOn: boolean }
  | { type: 'learn'; candidates: string[]; accepted: string[] };

/** What a button on a receipt asks for. */
export type ReceiptAction =
  /** With no index, every change of the receipt. */
  | { type: 'undo'; index?: number }
  | { type: 'decide'; index: number; accept: boolean }
  | { type: 'replace'; ref: MemoryRef }
  | { type: 'forget'; refs: MemoryRef[] }
  | { type: 'guard'; rule: GuardRule }
  /** Yes to "forget everything", or "turn memory on and do it". */
  | { type: 'confirm' }
  | { type: 'dismiss' };

/** The changes to memory that a receipt reports. */
export function changesOf(receipt: Receipt): MemoryChange[] {
  if (receipt.type === 'changes') return receipt.changes;
  return receipt.type === 'extraction' && receipt.outcome.state === 'done' ? receipt.outcome.changes : [];
}

/** How a receipt in plain text names a change. One that waits is worded by its reader, who knows where to settle it. */
export const DONE_VERBS: Record<Exclude<MemoryChange['action'], 'proposed'>, string> = {
  saved: 'Saved',
  merged: 'Already remembered',
  updated: 'Updated',
  removed: 'Moved to the history',
  forgotten: 'Forgotten',
};
