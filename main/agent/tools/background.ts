// Reading and stopping what `run_command` started in the background.
import * as z from 'zod';
import { within } from '../../platform/pacing.ts';
import type { BackgroundCommand } from '../background.ts';
import { NOTE_TOKENS } from '../command-output.ts';
import { defineTool, type ToolContext, type ToolResult } from './tool.ts';

const MAX_WAIT_SECONDS = 600;

const id = z.coerce.number();

export const readCommandTool = defineTool({
  name: 'read_command',
  description: "Read a background command's new output, after waiting up to wait seconds for it to end.",
  schema: z.object({ id, wait: z.coerce.number().min(0).optional() }),
  subject: (args) => `background command ${args.id}`,
  run({ id, wait = 0 }, context) {
    const command = context.background.get(id);
    context.show({ subject: command.info.command });
    return newsOf(command, Math.min(wait, MAX_WAIT_SECONDS), context);
  },
});

export const stopCommandTool = defineTool({
  name: 'stop_command',
  description: 'Stop a background command.',
  schema: z.object({ id }),
  subject: (args) => `background command ${args.id}`,
  async run({ id }, context) {
    const command = context.background.get(id);
    context.show({ subject: command.info.command });
    await context.background.stop(id);
    return newsOf(command, 0, context);
  },
});

/** What the command has written since the model last looked, and how it stands. Stop ends the wait, not the command. */
export async function newsOf(
  command: BackgroundCommand,
  seconds: number,
  { signal, cap }: ToolContext,
): Promise<ToolResult> {
  const stopped = new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()));
  if (!signal.aborted) await within(Promise.race([command.ended, stopped]), seconds * 1000);

  const { info, output } = command;
  const text = output.tail(cap - NOTE_TOKENS, command.read);
  command.read = output.written;
  const standing = info.ending ?? `Running in the background, with id ${info.id}.`;
  return {
    status: info.state === 'failed' ? 'failed' : undefined,
    output: text ? `${text}\n[${standing}]` : `[No new output. ${standing}]`,
  };
}
