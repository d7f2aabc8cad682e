// Who may do what without asking.
import type { ApprovalRequest } from '../../../shared/chat.ts';
import type { ApprovalMode } from '../../../shared/settings.ts';
import type { Place } from '../paths.ts';
import type { Allowances } from '../types.ts';
import type { CommandPart } from './command-line.ts';
import { prefixesOf, suggestPrefix } from './prefixes.ts';

type CommandAction = { kind: 'command'; command: string; parts?: CommandPart[] };

export type Action =
  | { kind: 'read'; place: Place }
  | { kind: 'edit'; place: Place }
  | CommandAction
  /** `host` has its port, if that is not the usual one. */
  | { kind: 'web'; host: string }
  | { kind: 'mcp'; server: string; tool: string };

/** What "Always for this project" stores, and how that is put to the user. */
interface Allowance {
  key: string;
  text: string;
}

export type Ruling =
  | { verdict: 'allow' }
  | { verdict: 'deny'; reason: string }
  /** With no `allowance`, "Always" stores the request's prefixes, if it has any. */
  | { verdict: 'ask'; request: ApprovalRequest; allowance?: Allowance };

type Stored = Pick<Allowances, 'has'>;

/** An action that was not allowed. The message is for the model. */
export class Denial extends Error {}

const ALLOW: Ruling = { verdict: 'allow' };
const NOT_WHILE_READ_ONLY = {
  edit: 'change files',
  command: 'run commands, except plain reading ones such as ls, grep and git diff inside the project',
  web: 'use the web',
  mcp: 'use MCP tools',
};
/** The shell's counterparts of the file tools. To other programs, `/api` may be anything but a path. */
const FILE_PROGRAMS = /^(cd|ls|cat|head|tail|wc|grep|rg|find|touch|mkdir|cp|mv|ln|tee|rm|rmdir|chmod|chown)$/;
/** Chaining, substitution and redirection, in sh and in cmd.exe. Quoting is ignored, which errs towards asking. */
const COMPOUND = /[;&|<>`$()\r\n]|%\w+%/;

export function ruleOn(action: Action, mode: ApprovalMode, stored: Stored): Ruling {
  if (mode === 'read-only' && action.kind !== 'read' && !onlyReads(action)) {
    const reason = `This chat is read-only, so you cannot ${NOT_WHILE_READ_ONLY[action.kind]}.`;
    return { verdict: 'deny', reason: `${reason} Say what you would do instead.` };
  }
  if ('place' in action && action.place.warning)
    return { verdict: 'ask', request: { warning: action.place.warning } };
  if (mode === 'auto' && action.kind === 'command' && action.parts?.some(handlesOutsideFile))
    return { verdict: 'ask', request: { warning: 'Outside the project, or inside .git' } };
  if (mode === 'auto' || action.kind === 'read' || onlyReads(action)) return ALLOW;

  switch (action.kind) {
    case 'edit':
      return mode === 'accept-edits' ? ALLOW : askUnless(stored, 'edit', 'Edit files in this project');
    case 'command':
      return ruleOnCommand(action, stored);
    case 'web':
      return askUnless(stored, `web:${action.host}`, `Fetch pages from ${action.host}`, { external: true });
    case 'mcp': {
      const key = `mcp:${JSON.stringify([action.server, action.tool])}`;
      return askUnless(stored, key, `Use ${action.tool} of ${action.server}`, { external: true });
    }
  }
}

/** Whether the action leaves every file as it is. */
export function onlyReads(action: Action): boolean {
  if (action.kind !== 'command') return action.kind === 'read';
  return action.parts?.every((part) => part.harmless) ?? false;
}

export function prefixAllowance(prefix: string): Allowance {
  return { key: `prefix:${prefix}`, text: `Run commands that start with \`${prefix}\`` };
}

/** An exact answer covers a whole line and nothing else. A prefix covers a part, so every part needs its own. */
function ruleOnCommand({ command, parts }: CommandAction, stored: Stored): Ruling {
  const exactKey = `command:${command}`;
  if (stored.has(exactKey)) return ALLOW;

  const isCovered = ({ words, harmless, leavesProject }: CommandPart): boolean =>
    harmless ||
    (!leavesProject && prefixesOf(words).some((prefix) => stored.has(prefixAllowance(prefix).key)));
  const open = parts?.filter((part) => !isCovered(part));
  if (open?.length === 0) return ALLOW;

  const prefixes = open?.flatMap(({ words, leavesProject }) => {
    const prefix = leavesProject ? undefined : suggestPrefix(words);
    return prefix ? [{ words, prefix }] : [];
  });
  if (prefixes && prefixes.length === open?.length) {
    const starts = new Set(prefixes.map(({ prefix }) => `\`${prefix}\``));
    const always = `Run commands that start with ${[...starts].join(' or ')}`;
    return { verdict: 'ask', request: { always, prefixes } };
  }
  return COMPOUND.test(command)
    ? { verdict: 'ask', request: {} }
    : askUnless(stored, exactKey, `Run ${command}`);
}

function handlesOutsideFile({ words: [program = ''], harmless, leavesProject }: CommandPart): boolean {
  return leavesProject && !harmless && FILE_PROGRAMS.test(program);
}

function askUnless(stored: Stored, key: string, text: string, request: ApprovalRequest = {}): Ruling {
  if (stored.has(key)) return ALLOW;
  return { verdict: 'ask', request: { ...request, always: text }, allowance: { key, text } };
}
