import { constants } from 'node:os';
import type { TerminalChat } from './terminal-chat.ts';

/** The agent's commands run in process groups of their own, so a signal would leave them running. */
export function stopOnSignals(terminal: TerminalChat): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.once(signal, () => {
      void terminal.close({ wait: false }).finally(() => process.exit(128 + constants.signals[signal]));
    });
  }
}
