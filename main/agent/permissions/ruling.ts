// Who may do what without asking.
import type { ApprovalRequest } from '../../../shared/chat.ts';
import type { ApprovalMode } from '../../../shared/settings.ts';
import type { Place } from '../paths.ts';
import type { Allowances } from '../types.ts';

export type Action = { kind: 'read' | 'edit'; place: Place } | { kind: 'command'; command: string };

/** What "Always for this project" stores, and how that is put to the user. */
interface Allowance {
  key: string;
  text: string;
}

type Ruling =
  | { verdict: 'allow' }
  | { verdict: 'deny'; reason: string }
  | { verdict: 'ask'; request: ApprovalRequest; allowance?: Allowance };

/** An action that was not allowed. The message is for the model. */
export class Denial extends Error {}

/** Chaining, substitution and redirection, in sh and in cmd.exe. Quoting is ignored, which errs towards asking. */
const COMPOUND = /[;&|<>`$()\r\n]|%\w+%/;

export function ruleOn(action: Action, mode: ApprovalMode, allowances: Pick<Allowances, 'has'>): Ruling {
  if (mode === 'read-only' && action.kind !== 'read') {
    const what = action.kind === 'edit' ? 'change files' : 'run commands';
    return {
      verdict: 'deny',
      reason: `This chat is read-only, so you cannot ${what}. Say what you would do instead.`,
    };
  }
  if (action.kind !== 'command' && action.place.warning) {
    return { verdict: 'ask', request: { warning: action.place.warning } };
  }
  if (action.kind === 'read' || (action.kind === 'edit' && mode === 'accept-edits'))
    return { verdict: 'allow' };

  const allowance = allowanceFor(action);
  if (!allowance) return { verdict: 'ask', request: {} };
  if (allowances.has(allowance.key)) return { verdict: 'allow' };
  return { verdict: 'ask', request: { always: allowance.text }, allowance };
}

/** A command is allowed by its exact text, since one more argument can make it do something else altogether. */
function allowanceFor(action: Action): Allowance | undefined {
  if (action.kind !== 'command') return { key: 'edit', text: 'Edit files in this project' };
  if (COMPOUND.test(action.command)) return undefined;
  return { key: `command:${action.command}`, text: `Run ${action.command}` };
}
