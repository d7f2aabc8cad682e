import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { TacitError } from '../../../shared/errors.ts';
import { runShell, type ShellEnd } from '../../platform/process.ts';
import { commandEnvironment } from '../../platform/process-environment.ts';
import { tailOf } from '../clip.ts';
import { statIfPresent } from '../text-file.ts';
import { defineTool, type ToolResult } from './tool.ts';

const DEFAULT_SECONDS = 120;
const MAX_SECONDS = 1_800;
const KEPT_CHARACTERS = 200_000;
const SHOW_EVERY_MS = 50;
const NOTE_TOKENS = 60;

export const runCommandTool = defineTool({
  name: 'run_command',
  description: `Run a shell command in the project folder. It gets no input. timeout is in seconds, ${DEFAULT_SECONDS} by default.`,
  schema: z.object({ command: z.string().trim().min(1), timeout: z.coerce.number().min(0).optional() }),
  subject: ({ command }) => command,
  async run({ command, timeout }, context) {
    const { folder, workbench, signal } = context;
    await context.permit({ kind: 'command', command });
    if (!(await statIfPresent(folder))) {
      throw new TacitError('not-found', `The project folder ${folder} no longer exists.`);
    }
    workbench.environment ??= commandEnvironment(process.env);
    const env = await workbench.environment;
    const seconds = Math.min(timeout || DEFAULT_SECONDS, MAX_SECONDS);

    let raw = '';
    let dropped = false;
    let pending: NodeJS.Timeout | undefined;
    const tail = (): string => readableTail(raw, dropped, context.cap - NOTE_TOKENS);
    const onOutput = (text: string): void => {
      raw += text;
      if (raw.length > KEPT_CHARACTERS * 2) {
        raw = raw.slice(-KEPT_CHARACTERS);
        dropped = true;
      }
      pending ??= setTimeout(() => {
        pending = undefined;
        context.show({ output: tail() });
      }, SHOW_EVERY_MS);
    };

    const startedAt = Date.now();
    const end = await runShell(command, {
      cwd: folder,
      env,
      timeoutMs: seconds * 1000,
      signal,
      onOutput,
    }).finally(() => clearTimeout(pending));
    const output = tail();
    context.report(
      end.ended === 'exited'
        ? { kind: 'command', command, exitCode: end.exitCode, output, startedAt }
        : { kind: 'cut-off', startedAt },
    );
    const verdict = verdictOn(end, seconds);
    return { ...verdict, output: `${output}\n[${verdict.output}]`.trimStart() };
  },
});

function verdictOn(end: ShellEnd, seconds: number): ToolResult {
  switch (end.ended) {
    case 'stopped':
      return { status: 'stopped', output: 'Stopped by the user.' };
    case 'timed-out':
      return {
        status: 'failed',
        output: `Timed out after ${seconds} s and was ended. Give a longer timeout if it needs one.`,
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

/** What a terminal would be left showing: no colours, and only the last state of a progress line. */
function readableTail(raw: string, dropped: boolean, tokens: number): string {
  const text = stripVTControlCharacters(raw)
    .replaceAll('\0', '')
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .trimEnd();
  const tail = tailOf(text, tokens);
  if (tail === text && !dropped) return text;
  return `[Earlier output was left out.]\n${tail.slice(tail.indexOf('\n') + 1)}`;
}
