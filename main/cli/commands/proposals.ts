import { messageOf, TacitError } from '../../../shared/errors.ts';
import type { Proposal } from '../../memory/library/types.ts';
import { parseDecision } from '../decision.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { item, printResult, tell } from '../output.ts';
import { withMemory } from '../project.ts';

export function proposals(call: Invocation, words: string[]): Promise<number> {
  const decision = parseDecision('proposals', words, { rejectsAll: true });
  return withMemory(call.folder, async (memory) => {
    let failed = false;
    for (const { key, content } of decision ? chosen(await memory.proposals(), decision.numbers) : []) {
      try {
        await memory.decide(key, decision?.verb === 'accept');
        tell(`${decision?.verb === 'accept' ? 'Accepted' : 'Rejected'}: ${content}`);
      } catch (error) {
        failed = true;
        tell(`Not settled: ${content}\n${messageOf(error)}`);
      }
    }
    const waiting = await memory.proposals();
    if (waiting.length === 0 && !call.json) tell('Nothing waits for approval.');
    printResult(call, waiting, () => waiting.map(entryOf).join('\n'));
    return failed ? EXIT.failure : EXIT.success;
  });
}

function chosen(waiting: Proposal[], numbers: number[] | 'all'): Proposal[] {
  if (numbers === 'all') return waiting;
  return numbers.map((number) => {
    const proposal = waiting[number - 1];
    if (proposal) return proposal;
    throw new TacitError('not-found', `There is no proposal ${number}. tacit proposals shows the numbers.`);
  });
}

function entryOf({ action, content, quote, reason }: Proposal, index: number): string {
  const lines = [`[${action}] ${content}`, quote && `You said: “${quote}”`, reason];
  return item(`${index + 1}.`.padStart(4), lines.filter(Boolean).join('\n'));
}
