import { parseForget, parseForgetCommand } from './forget.ts';
import { parseList } from './list.ts';
import { parseRemember, parseRememberCommand } from './remember.ts';
import type { Intent } from './types.ts';

const COMMAND = /^\/(remember|forget|memory|memories)(?:[:：]\s*|\s+|$)/i;

/** The memory request that a message makes, or undefined for ordinary chat. In doubt it is ordinary chat. */
export function parseIntent(message: string): Intent | undefined {
  const text = message.trim();
  const command = COMMAND.exec(text);
  if (!command) return parseList(text) ?? parseForget(text) ?? parseRemember(text);

  const argument = text.slice(command[0].length);
  switch (command[1]?.toLowerCase()) {
    case 'remember':
      return parseRememberCommand(argument);
    case 'forget':
      return parseForgetCommand(argument);
    default:
      return /^(?:list|show|all)?$/i.test(argument) ? { kind: 'list' } : { kind: 'list', topic: argument };
  }
}
