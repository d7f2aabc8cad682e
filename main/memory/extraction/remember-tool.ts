import { type ErrorCode, TacitError } from '../../../shared/errors.ts';
import { MAX_MEMORY_LENGTH, type MemoryChange, refOf } from '../../../shared/memory.ts';
import { anchorDates } from '../text/dates.ts';
import type { Refusal, Verdict } from './checks/check.ts';
import type { ExtractionContext } from './context.ts';
import { asFinding } from './findings.ts';
import { judge, type Snapshot, toCheckedChange } from './judge.ts';
import { jobOf } from './new-job.ts';
import { writeOrPropose } from './proposals.ts';
import type { SuggestedChange, Turn } from './types.ts';

const REFUSALS: Record<Exclude<Refusal, 'unquoted'>, [ErrorCode, string]> = {
  secret: [
    'secret',
    'Not saved: it holds a secret, or comes from a sentence that does. Say where the secret is kept instead.',
  ],
  'too-long': [
    'limit',
    `Not saved: a memory holds at most ${MAX_MEMORY_LENGTH.toLocaleString('en')} characters.`,
  ],
  instruction: ['conflict', 'Not saved: the instruction files say this already.'],
  stale: ['conflict', 'Not changed: that memory was edited or forgotten meanwhile.'],
};

/** The agent asked on purpose, so what extraction would drop without a word is put to the user. */
function asProposal(change: SuggestedChange, why: Refusal, turn: Turn): Extract<Verdict, { kind: 'keep' }> {
  if (why !== 'unquoted') throw new TacitError(...REFUSALS[why]);
  const content = anchorDates(change.content, new Date(turn.startedAt));
  const doubt = 'It does not quote anything that you typed.';
  return { kind: 'keep', change: { ...change, content, title: undefined, quote: '' }, doubt };
}

/** The agent's `remember` tool. Its change passes the same checks as an extracted one, at once and with no queue. */
export async function checkAndSave(
  context: ExtractionContext,
  change: SuggestedChange,
  turn: Turn,
  evidence?: string,
): Promise<MemoryChange> {
  const { collection, personal, host } = context;
  if (change.action !== 'delete' && !change.content.trim()) {
    throw new TacitError('invalid-argument', 'Not saved: the memory has no text.');
  }
  const instructions = await host.instructions();
  await personal.refresh();
  return collection.write(async (writer) => {
    const forgets = await context.forgotten.read();
    const snapshot: Snapshot = {
      job: jobOf(context, turn),
      source: 'agent',
      seen: collection.all(),
      instructions,
      forgets,
    };
    const { verdict, target } = await judge(context, change, snapshot);
    const identical = collection.findIdentical(change.content) ?? personal.findIdentical(change.content);
    const stored = verdict.kind === 'repeat' ? verdict.of : change.action === 'add' && identical;
    if (stored) return { action: 'merged', ref: refOf(stored) };
    if (verdict.kind === 'repeat') return { action: 'merged' };

    const kept = verdict.kind === 'keep' ? verdict : asProposal(change, verdict.why, turn);
    const checked = toCheckedChange(context, kept, target, snapshot);
    if (!checked) {
      throw new TacitError(
        'conflict',
        'Not saved: the user had this forgotten. Only their saying it again brings it back.',
      );
    }
    const isFinding = evidence !== undefined && checked.quote === undefined;
    return writeOrPropose(context, writer, isFinding ? await asFinding(context, checked, evidence) : checked);
  });
}
