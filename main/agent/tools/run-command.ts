import * as z from 'zod';
import { TacitError } from '../../../shared/errors.ts';
import { runShell, type ShellEnd } from '../../platform/process.ts';
import { commandEnvironment } from '../../platform/process-environment.ts';
import { CommandOutput, NOTE_TOKENS } from '../command-output.ts';
import { inspectLine } from '../permissions/command-line.ts';
import { statIfPresent } from '../text-file.ts';
import { newsOf } from './background.ts';
import { defineTool, type ToolResult } from './tool.ts';

const DEFAULT_SECONDS = 120;
const MAX_SECONDS = 1_800;
const SHOW_EVERY_MS = 50;
/** A background command that fails at once, as on a port in use, says so in its first result. */
const FIRST_LOOK_SECONDS = 1;

export const runCommandTool = defineTool({
  name: 'run_command',
  description: `Run a shell command in the project folder. It gets no input. timeout is in seconds, ${DEFAULT_SECONDS} by default. With background, it runs on after the turn, as a server must.`,
  schema: z.object({
    command: z.string().trim().min(1),
    timeout: z.coerce.number().min(0).optional(),
    background: z.boolean().optional(),
  }),
  subject: ({ command }) => command,
  async run({ command, timeout, background }, context) {
    const { folder, workbench, signal } = context;
    workbench.environment ??= commandEnvironment(process.env);
    const env = await workbench.environment;
    const { parts, toRun } = await inspectLine(command, { ...context, env });
    await context.permit({ kind: 'command', command, parts });
    if (!(await statIfPresent(folder))) {
      throw new TacitError('not-found', `The project folder ${folder} no longer exists.`);
    }
    const startedAt = Date.now();
    if (background) {
      signal.throwIfAborted();
      const started = context.background.start(command, { cwd: folder, env }, toRun);
      const news = await newsOf(started, FIRST_LOOK_SECONDS, context);
      context.onActivity({ kind: 'cut-off', startedAt });
      return news;
    }

    const seconds = Math.min(timeout || DEFAULT_SECONDS, MAX_SECONDS);
    const written = new CommandOutput();
    let pending: NodeJS.Timeout | undefined;
    const tail = (): string => written.tail(context.cap - NOTE_TOKENS);
    const onOutput = (text: string): void => {
      written.add(text);
      pending ??= setTimeout(() => {
        pending = undefined;
        context.show({ output: tail() });
      }, SHOW_EVERY_MS);
    };

    const end = await runShell(toRun, {
      cwd: folder,
      env,
      timeoutMs: seconds * 1000,
      signal,
      onOutput,
    }).finally(() => clearTimeout(pending));
    const output = tail();
    context.onActivity(
      end.ended === 'exited'
        ? { kind: 'command', command, exitCode: end.exitCode, output, startedAt }
        : { kind: 'cut-off', startedAt },
    );
    const verdict = verdictOn(end, seconds);
    return {
      ...verdict,
      durationMs: Date.now() - startedAt,
      output: `${output}\n[${verdict.output}]`.trimStart(),
    };
  },
});

function verdictOn(end: ShellEnd, seconds: number): ToolResult {
  switch (end.ended) {
    case 'stopped':
      return { status: 'stopped', output: 'Stopped by the user.' };
    case 'timed-out':
      return {
        status: 'failed',
        output: `Timed out after ${seconds} s and was ended. Give it a longer timeout, or run it in the background.`,
      };
    case 'killed':
      return { status: 'failed', output: `Ended by ${end.signal}.` };
    case 'exited': {
      const background = end.leftRunning ? ' What it left in the background runs until this turn ends.' : '';
      return {
        status: end.exitCode === 0 ? undefined : 'failed',
        output: `Exit code ${end.exitCode}.${background}`,
      };
    }
  }
}
