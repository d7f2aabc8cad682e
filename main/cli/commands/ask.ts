import type { ApprovalMode } from '../../../shared/settings.ts';
import { runAsk } from '../conversation/ask.ts';
import { runChat } from '../conversation/chat.ts';
import type { ConversationOptions } from '../conversation/terminal-chat.ts';
import { requireText } from '../input.ts';
import type { Invocation } from '../invocation.ts';
import { requireFolder } from '../project.ts';

type TurnFlags = Partial<
  Record<'memory' | 'yes' | 'learn', boolean> & { mode: ApprovalMode; mcpConfig: string }
>;

export async function ask(call: Invocation, words: string[], flags: TurnFlags): Promise<number> {
  const message = await requireText(words, 'a message');
  requireFolder(call.folder);
  return runAsk({ ...call, ...withDefaults(flags), message });
}

export async function chat(call: Invocation, flags: TurnFlags): Promise<number> {
  requireFolder(call.folder);
  return runChat({ ...call, ...withDefaults(flags) });
}

function withDefaults({
  memory = false,
  yes = false,
  learn = false,
  mode = 'ask',
  mcpConfig,
}: TurnFlags): Omit<ConversationOptions, keyof Invocation> {
  return { memory, yes, learn, mode, mcpConfig };
}
