import { TacitError } from '../../../shared/errors.ts';
import type { ExtractionContext } from './context.ts';
import type { CheckedChange } from './job.ts';

/** Far below the limit on all proposals, so that findings cannot push out those made from the user's words. */
const MAX_WAITING = 10;
const MAX_WAITING_PER_CHAT = 3;

/** The proposal for something that the agent found out itself. Throws if too many wait already. */
export async function asFinding(
  { proposals }: ExtractionContext,
  change: CheckedChange,
  evidence: string,
): Promise<CheckedChange> {
  const waiting = (await proposals.all()).filter(([, proposal]) => proposal.evidence !== undefined);
  const fromChat = waiting.filter(([, { chatId }]) => chatId === change.chatId);
  if (waiting.length >= MAX_WAITING || fromChat.length >= MAX_WAITING_PER_CHAT) {
    throw new TacitError('limit', 'Not saved or proposed: your earlier findings still wait for the user.');
  }
  return { ...change, evidence, doubt: 'The agent proposed this itself. It quotes nothing that you typed.' };
}
