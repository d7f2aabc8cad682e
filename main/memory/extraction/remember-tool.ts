import { type ErrorCode, TacitError } from '../../../shared/errors.ts';
import { MAX_MEMORY_LENGTH, type MemoryChange, refOf } from '../../../shared/memory.ts';
import type { Refusal } from './checks/check.ts';
import type { ExtractionContext } from './context.ts';
import { askedFirst, type CheckedChange } from './job.ts';
import { judge } from './judge.ts';
import { jobOf } from './new-job.ts';
import { writeOrPropose } from './proposals.ts';
import type { SuggestedChange, Turn } from './types.ts';

/** Far below the limit on all proposals, so that findings cannot push out those made from the user's words. */
const MAX_FINDINGS = 10;
const MAX_FINDINGS_PER_CHAT = 3;

const REFUSALS: Record<Refusal, [ErrorCode, string]> = {
  secret: [
    'secret',
    'Not saved: it holds a secret, or comes from a sentence that does. Say where the secret is kept instead.',
  ],
  'too-long': [
    'limit',
    `Not saved: a memory holds at most ${MAX_MEMORY_LENGTH.toLocaleString('en')} characters.`,
  ],
  unquoted: ['invalid-argument', 'Not saved: it does not quote the user.'],
  instruction: ['conflict', 'Not saved: the instruction files say this already.'],
  stale: ['conflict', 'Not changed: that memory was edited or forgotten meanwhile.'],
  forgotten: [
    'conflict',
    'Not saved: the user had this forgotten. Only their saying it again brings it back.',
  ],
};

/** The agent's `remember` tool. Its change passes the same checks as an extracted one, at once and with no queue. */
export async function checkAndSave(
  context: ExtractionContext,
  suggested: SuggestedChange,
  turn: Turn,
  evidence?: string,
): Promise<MemoryChange> {
  const { collection, personal, host } = context;
  const { action, content } = suggested;
  if (action !== 'delete' && !content.trim())
    throw new TacitError('invalid-argument', 'Not saved: the memory has no text.');
  const instructions = await host.instructions();
  await personal.refresh();
  return collection.write(async (writer) => {
    const [forgets, job, seen] = [await context.forgotten.read(), jobOf(context, turn), collection.all()];
    const verdict = await judge(context, suggested, { job, source: 'agent', seen, instructions, forgets });
    if (verdict.kind === 'repeat') return { action: 'merged', ...(verdict.of && { ref: refOf(verdict.of) }) };
    const stored = action === 'add' && (collection.findIdentical(content) ?? personal.findIdentical(content));
    if (stored) return { action: 'merged', ref: refOf(stored) };
    if (verdict.kind === 'drop') throw new TacitError(...REFUSALS[verdict.why]);

    const change = job.askFirst ? askedFirst(verdict.change) : verdict.change;
    const isFinding = evidence !== undefined && change.quote === undefined;
    return writeOrPropose(context, writer, isFinding ? await asFinding(context, change, evidence) : change);
  });
}

/** The proposal for something that the agent found out itself. Throws if too many wait already. */
async function asFinding(
  { proposals }: ExtractionContext,
  change: CheckedChange,
  evidence: string,
): Promise<CheckedChange> {
  const waiting = (await proposals.all()).filter(([, proposal]) => proposal.evidence !== undefined);
  const fromChat = waiting.filter(([, { chatId }]) => chatId === change.chatId);
  if (waiting.length >= MAX_FINDINGS || fromChat.length >= MAX_FINDINGS_PER_CHAT) {
    throw new TacitError('limit', 'Not saved or proposed: your earlier findings still wait for the user.');
  }
  return { ...change, evidence, doubt: 'The agent proposed this itself. It quotes nothing that you typed.' };
}
