// What a call's line says of its result, so that it seldom needs unfolding.
import type { ToolItem } from '../../../shared/chat.ts';
import { count } from '../../ui/format.ts';

export interface Outcome {
  /** Only for a call that did not simply succeed. */
  tag?: string;
  detail?: string;
}

const TAGS: Partial<Record<ToolItem['status'], string>> = {
  failed: 'Failed',
  denied: 'Denied',
  stopped: 'Stopped',
};
const COMMAND_TOOLS = new Set(['run_command', 'read_command', 'stop_command']);
const LAST_LINES = 12;
/** The app's note that ends a command's result: "[Exit code 1.]". */
const CLOSING_NOTE = /(?:^|\n)\[([^\n]*)\]$/;
/** A test runner's or compiler's tally, which timings often follow: "2 failed | 9 passed", "# pass 9". */
const TALLY = /\b[1-9]\d* (passed|passing|failed|failing|errors?|problems?)\b|\b(pass|fail) [1-9]\d*$/i;

/** The tally if there is one. The last line of a long listing or diff says less than its length. */
function gistOf(output: string, failed: boolean): string | undefined {
  const lines = output.split('\n').filter((line) => line.trim());
  const last = lines.slice(-LAST_LINES).map((line) => line.trim().replace(/\s+/g, ' '));
  const tallies = last.filter((line) => TALLY.test(line));
  const tally = tallies.findLast((line) => /fail|error/i.test(line)) ?? tallies.at(-1);
  if (tally) return tally.replace(/^[^\p{L}\d]+/u, '');
  if (failed) return last.findLast((line) => /error/i.test(line)) ?? last.at(-1);
  return lines.length > 3 ? count(lines.length, 'line') : last.at(-1);
}

export function outcomeOf({ name, status, output, denialReason }: ToolItem): Outcome {
  const tag = TAGS[status];
  if (status !== 'done' && status !== 'failed') return { tag, detail: denialReason };
  const note = COMMAND_TOOLS.has(name) ? CLOSING_NOTE.exec(output) : null;
  if (!note?.[1]) return { tag, detail: tag && output.split('\n', 1)[0] };

  const exitCode = /^Exit code (-?\d+)/.exec(note[1])?.[1];
  // The line stays when the command has ended, so it does not say that it runs.
  const standing = note[1].replace(/Running in (.*), with id \d+/, 'In $1').replace(/\.$/, '');
  if (exitCode === undefined) return { tag, detail: standing };
  return { tag: tag && `Exit ${exitCode}`, detail: gistOf(output.slice(0, note.index), status === 'failed') };
}

/** Nothing under a second, which is most commands. */
export function formatDuration(milliseconds = 0): string | undefined {
  if (milliseconds < 1_000) return undefined;
  const seconds = Math.round(milliseconds / 1_000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}
