// A guard that waits for approval is kept on its memory, so that it travels and is forgotten with it.
import { TacitError } from '../../../shared/errors.ts';
import { describeRule, ruleOf } from '../../../shared/guard.ts';
import { type Memory, type MemoryChange, type Proposal, refOf } from '../../../shared/memory.ts';
import { tokenOf } from '../store/scopes.ts';
import type { Edits } from '../types.ts';

const PREFIX = 'guard-';

/** With the version in it, so that what is accepted is the guard that was shown. */
const keyOf = (memory: Memory): string => `${PREFIX}${memory.scope}-${tokenOf(memory)}-${memory.version}`;

export const isGuardProposal = (key: string): boolean => key.startsWith(PREFIX);

export function guardProposals(memories: readonly Memory[]): Proposal[] {
  return memories.flatMap((memory): Proposal[] => {
    const { guard, type, content, quote, updatedAt: at } = memory;
    if (!guard?.proposed || guard.off) return [];
    const reason = `Its guard waits for you. Accept it to stop ${describeRule(guard)}. The memory stays either way.`;
    return [
      { key: keyOf(memory), at, action: 'update', type, content, quote, reason, target: refOf(memory) },
    ];
  });
}

export async function decideOnGuard(
  { memories, edits }: { memories: readonly Memory[]; edits: Edits },
  key: string,
  accept: boolean,
): Promise<MemoryChange[]> {
  const memory = memories.find((each) => each.guard?.proposed && keyOf(each) === key);
  if (!memory?.guard)
    throw new TacitError('not-found', 'That guard no longer waits, or has changed since it was shown.');
  return edits.update([memory], { guard: accept ? ruleOf(memory.guard) : null }, memory.version);
}
