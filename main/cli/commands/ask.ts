import { runAsk } from '../conversation/ask.ts';
import { runChat } from '../conversation/chat.ts';
import type { ConversationOptions } from '../conversation/terminal-chat.ts';
import { requireText } from '../input.ts';
import type { Invocation } from '../invocation.ts';
import { requireFolder } from '../project.ts';

type TurnFlags = Partial<ConversationOptions>;

const DEFAULTS = { memory: false, yes: false, learn: false, mode: 'ask' } as const;

export async function ask(call: Invocation, words: string[], flags: TurnFlags): Promise<number> {
  const message = await requireText(words, 'a message');
  requireFolder(call.folder);
  return runAsk({ ...DEFAULTS, ...flags, ...call, message });
}

export async function chat(call: Invocation, flags: TurnFlags): Promise<number> {
  requireFolder(call.folder);
  return runChat({ ...DEFAULTS, ...flags, ...call });
}
