import { parseIntent } from '../../memory/requests.ts';
import { tell } from '../output.ts';
import { stopOnSignals } from './interrupt.ts';
import { type ConversationOptions, TerminalChat } from './terminal-chat.ts';

/** One turn, then its extraction. There is nobody to ask, so only `--yes` approves anything. */
export async function runAsk(options: ConversationOptions & { message: string }): Promise<number> {
  const terminal = new TerminalChat(options);
  stopOnSignals(terminal);
  try {
    const completed = await terminal.turn(options.message);
    if (!terminal.hasModel && parseIntent(options.message))
      tell('No model is connected; memory works without one.');
    return completed ? 0 : 1;
  } finally {
    await terminal.close({ wait: true });
  }
}
