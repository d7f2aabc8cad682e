// Telling a long task from one that goes round in circles.
import { createHash } from 'node:crypto';
import type { ToolItem } from '../../shared/chat.ts';

/** A few tries may be waiting for something, such as a server that is starting. */
export const MAX_REPEATS = 5;
const LONGEST_CYCLE = 12;
/** For a loop whose results differ each time, if only by a clock. */
export const MAX_STEPS = 1_000;

/** Is given the finished calls of each step of one turn, and answers with why the turn must end, if it must. */
export function watchForLoop(): (calls: readonly ToolItem[]) => string | undefined {
  const steps: { hash: string; names: string[] }[] = [];
  return (calls) => {
    const done = JSON.stringify(calls.map((call) => [call.name, call.arguments, call.output]));
    steps.push({
      hash: createHash('sha256').update(done).digest('hex'),
      names: calls.map(({ name }) => name),
    });

    for (let length = 1; length <= LONGEST_CYCLE && length * MAX_REPEATS <= steps.length; length++) {
      const recent = steps.slice(-length * MAX_REPEATS);
      if (!recent.every(({ hash }, at) => hash === recent[at % length]?.hash)) continue;
      const names = [...new Set(recent.flatMap((step) => step.names))].join(', ');
      return `The model is in a loop: it repeated the same calls (${names}) ${MAX_REPEATS} times with the same results. Tell it what to try instead, or Retry to let it go on.`;
    }
    return steps.length < MAX_STEPS
      ? undefined
      : `The turn reached its limit of ${MAX_STEPS} steps. Retry to let it go on.`;
  };
}
