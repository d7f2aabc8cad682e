// Runs a shell command so that everything it starts can be ended.

import { type ChildProcess, spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { within } from './pacing.ts';
import { type OutputDecoder, outputDecoders } from './process-output.ts';
import { currentShell, launchOf, type Shell } from './process-shell.ts';
import { groupsOf, killTree } from './process-tree.ts';
import { endAfterCrash } from './process-watchdog.ts';

/** How long output may still come after the shell has gone. A background child keeps the pipes open for good. */
const DRAIN_MS = 300;
/** How long a command gets to clean up after being asked to end. */
const GRACE_MS = 1_500;
const WATCH_EVERY_MS = 1_000;

interface ShellOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  shell?: Shell;
  timeoutMs?: number;
  /** The command lasts as long as anything that it started, also what it put behind `&`. */
  background?: boolean;
  /** Ends the command. Fired later, it ends whatever the command left running in the background. */
  signal: AbortSignal;
  onOutput(text: string): void;
}

export type ShellEnd =
  | { ended: 'exited'; exitCode: number; leftRunning: boolean }
  | { ended: 'killed'; signal: string }
  | { ended: 'timed-out' | 'stopped' };

const unreleased = new Set<() => void>();
process.on('exit', () => {
  for (const release of unreleased) release();
});

/** Standard input is closed, so a prompt fails at once in place of hanging. Rejects if the shell cannot start. */
export async function runShell(command: string, options: ShellOptions): Promise<ShellEnd> {
  const { signal, onOutput } = options;
  const newDecoder = await outputDecoders();
  if (signal.aborted) return { ended: 'stopped' };
  const child = startShell(command, options);
  const dismissWatchdog = endAfterCrash(child);
  // A shell that met a syntax error is gone before it reads its line.
  child.stdin?.on('error', () => {}).write('\n');
  const pipes = [child.stdout, child.stderr];
  const listeners = pipes.map((pipe) => listen(pipe, newDecoder(), onOutput));
  const closed = new Promise<void>((resolve) => child.once('close', () => resolve()));

  const release = (): void => {
    killTree(child, 'SIGKILL');
    for (const pipe of child.stdio) pipe?.destroy();
    dismissWatchdog();
    unreleased.delete(release);
  };
  unreleased.add(release);

  let leftRunning = false;
  try {
    const end = await firstEnd(child, options);
    if (end.ended === 'timed-out' || end.ended === 'stopped') {
      const signalled = killTree(child, 'SIGTERM');
      await within(closed, GRACE_MS);
      killTree(child, 'SIGKILL', signalled);
      return end;
    }
    await within(closed, DRAIN_MS);
    leftRunning = end.ended === 'exited' && !signal.aborted && groupsOf(child).length > 0;
    return end.ended === 'exited' ? { ...end, leftRunning } : end;
  } finally {
    for (const stopListening of listeners) stopListening();
    if (leftRunning) signal.addEventListener('abort', release, { once: true });
    else release();
  }
}

function startShell(command: string, { cwd, env, shell = currentShell() }: ShellOptions): ChildProcess {
  const launch = launchOf(shell, command);
  return spawn(shell.path, launch.args, {
    cwd,
    env: { ...env, ...launch.env },
    stdio: [launch.stdin, 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
    windowsVerbatimArguments: launch.windowsVerbatimArguments,
  });
}

/** Returns what stops the listening. The pipe then keeps flowing, so a child that writes is neither blocked nor broken. */
function listen(pipe: Readable | null, decoder: OutputDecoder, onOutput: (text: string) => void): () => void {
  const pass = (text: string): void => void (text && onOutput(text));
  const onData = (chunk: Buffer): void => pass(decoder.write(chunk));
  pipe?.on('data', onData);
  return () => {
    pipe?.off('data', onData).resume();
    pass(decoder.end());
  };
}

function firstEnd(child: ChildProcess, { timeoutMs, signal, background }: ShellOptions): Promise<ShellEnd> {
  let timer: NodeJS.Timeout | undefined;
  let watch: NodeJS.Timeout | undefined;
  let stop: () => void;
  let onExit: (exitCode: number | null, killedBy: string | null) => void;
  return new Promise<ShellEnd>((resolve, reject) => {
    if (timeoutMs !== undefined) timer = setTimeout(() => resolve({ ended: 'timed-out' }), timeoutMs);
    stop = () => resolve({ ended: 'stopped' });
    signal.addEventListener('abort', stop);
    onExit = (exitCode, killedBy) => {
      if (exitCode === null) resolve({ ended: 'killed', signal: String(killedBy) });
      else if (background && groupsOf(child).length > 0)
        watch = setTimeout(onExit, WATCH_EVERY_MS, exitCode, null);
      else resolve({ ended: 'exited', exitCode, leftRunning: false });
    };
    child.on('error', reject).once('exit', onExit);
  }).finally(() => {
    clearTimeout(timer);
    clearTimeout(watch);
    child.off('exit', onExit);
    signal.removeEventListener('abort', stop);
  });
}
