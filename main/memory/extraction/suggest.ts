import { type ErrorCode, TacitError } from '../../../shared/errors.ts';
import { MAX_MEMORY_LENGTH, type MemoryChange, refOf } from '../../../shared/memory.ts';
import { anchorDates } from '../text/dates.ts';
import type { Refusal, Verdict } from './checks/check.ts';
import { jobOf } from './intake.ts';
import { carryOut } from './proposals.ts';
import { admit, type Case, review } from './review.ts';
import type { SuggestedChange, Turn } from './types.ts';
import type { Workspace } from './workspace.ts';

const REFUSALS: Record<Exclude<Refusal, 'unquoted' | 'passing'>, [ErrorCode, string]> = {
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
  const content = anchorDates(change.content, new Date(turn.startedAt));
  if (why === 'unquoted') {
    return {
      kind: 'keep',
      change: { ...change, content, title: undefined, quote: '' },
      doubt: 'It does not quote anything that you typed.',
    };
  }
  if (why === 'passing') {
    return {
      kind: 'keep',
      change: { ...change, content, title: undefined },
      doubt: 'Your words did not sound like something to keep.',
    };
  }
  throw new TacitError(...REFUSALS[why]);
}

export async function suggest(
  workspace: Workspace,
  change: SuggestedChange,
  turn: Turn,
): Promise<MemoryChange> {
  const { collection, personal, host } = workspace;
  if (change.action !== 'delete' && !change.content.trim()) {
    throw new TacitError('invalid-argument', 'Not saved: the memory has no text.');
  }
  const instructions = await host.instructions();
  await personal.refresh();
  return collection.write(async (writer) => {
    const forgets = await workspace.forgotten.read();
    const context: Case = {
      job: jobOf(workspace, turn),
      source: 'agent',
      seen: collection.all(),
      instructions,
      forgets,
    };
    const { verdict, target } = await review(workspace, change, context);
    const identical = collection.findIdentical(change.content) ?? personal.findIdentical(change.content);
    const stored = verdict.kind === 'repeat' ? verdict.of : change.action === 'add' && identical;
    if (stored) return { action: 'merged', ref: refOf(stored) };
    if (verdict.kind === 'repeat') return { action: 'merged' };

    const kept = verdict.kind === 'keep' ? verdict : asProposal(change, verdict.why, turn);
    const admitted = admit(workspace, kept, target, context);
    if (!admitted) {
      throw new TacitError(
        'conflict',
        'Not saved: the user had this forgotten. Only their saying it again brings it back.',
      );
    }
    return carryOut(workspace, writer, admitted);
  });
}
