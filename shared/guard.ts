import type { Memory, MemoryRef } from './memory.ts';

export const GUARD_FIELDS = ['command', 'text', 'files'] as const;

/** What a guard stops. Words and globs, never regular expressions, so that a person can read it. */
export interface GuardRule {
  /** A command line with a part that runs this program with these words. */
  command?: string;
  /** An edit that adds a line with this literal text. */
  text?: string;
  /** An edit to a path that matches this glob. With `text`, it narrows that. */
  files?: string;
}

/** A check on a memory, which code runs before each command and edit. It only refuses. */
export interface Guard extends GuardRule {
  off?: true;
  /** It came by import or from another agent, and stops nothing until the user accepts it. */
  proposed?: true;
}

export type GuardedMemory = Memory & { guard: Guard };

/** A tool call, as far as a guard looks at it. A path is absolute, or starts from the project's folder. */
export type GuardedCall = { command: string } | { path: string; added: string[] };

/** A guard that the user can set with one click. Without `ref`, accepting also saves the rule that it rests on. */
export interface GuardOffer {
  ref?: MemoryRef;
  rule: GuardRule;
  /** It was tried on the call that the user denied, and stops it. */
  confirmed: boolean;
}

/** The newest of the calls in a project's chats that a rule would have stopped, and how many there are. */
export interface EarlierCalls {
  calls: { chatId: string; itemId: string; at: string; subject: string }[];
  total: number;
}

export function isLive(memory: Memory): memory is GuardedMemory {
  return memory.guard !== undefined && !memory.guard.off && !memory.guard.proposed;
}

export function ruleOf({ command, text, files }: GuardRule): GuardRule {
  return { ...(command && { command }), ...(text && { text }), ...(files && { files }) };
}

/** "commands that run `pip install`", to follow "Stop" or "stops". */
export function describeRule({ command, text, files }: GuardRule): string {
  const edits = text
    ? `edits that add \`${text}\`${files ? ` to \`${files}\`` : ''}`
    : files && `edits to \`${files}\``;
  return [command && `commands that run \`${command}\``, edits].filter(Boolean).join(', and ');
}

export function describeGuard(guard: Guard): string {
  const lead = guard.proposed ? 'Proposed, to stop' : guard.off ? 'Off. It would stop' : 'Stops';
  return `${lead} ${describeRule(guard)}`;
}

/** The lines of `after` that `before` does not have as often. A line that only moved, or was indented, is not added. */
export function addedLines(before: readonly string[], after: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const line of before) left.set(line.trim(), (left.get(line.trim()) ?? 0) + 1);
  return after.filter((line) => {
    const count = left.get(line.trim()) ?? 0;
    left.set(line.trim(), count - 1);
    return count <= 0;
  });
}

/** The same, from the lines of a patch below its file's header. */
export function addedByPatch(lines: readonly string[]): string[] {
  const marked = (mark: string): string[] =>
    lines.filter((line) => line[0] === mark).map((line) => line.slice(1));
  return addedLines(marked('-'), marked('+'));
}

/** What a model is told first. The user's words follow it. */
export const STOPPED_BY_GUARD =
  "This was not done: a guard on one of the user's rules stopped it. Carry on in a way that keeps the rule, and do not work around the guard.";
