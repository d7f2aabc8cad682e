// Runs a shell command so that everything it starts can be ended.
import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { groupsOf, killTree } from './process-tree.ts';

/** How long output may still come after the shell has gone. A background child keeps the pipes open for good. */
const DRAIN_MS = 300;
/** How long a command gets to clean up after being asked to end. */
const GRACE_MS = 1_500;

interface ShellOptions {
  cwd: string;
  env: NodeJS.ProcessEnv;
  timeoutMs: number;
  /** Ends the command. Fired later, it ends whatever the command left running in the background. */
  signal: AbortSignal;
  onOutput(text: string): void;
}

export type ShellEnd =
  | { ended: 'exited'; exitCode: number; leftRunning: boolean }
  | { ended: 'killed'; signal: string }
  | { ended: 'timed-out' | 'stopped' };

/** Standard input is closed, so a prompt fails at once in place of hanging. Rejects if the shell cannot start. */
export async function runShell(command: string, options: ShellOptions): Promise<ShellEnd> {
  const { signal, timeoutMs, onOutput } = options;
  if (signal.aborted) return { ended: 'stopped' };
  const child = startShell(command, options);
  const pipes = [child.stdout, child.stderr];
  for (const pipe of pipes) pipe?.setEncoding('utf8').on('data', onOutput);
  const closed = new Promise<void>((resolve) => child.once('close', () => resolve()));

  const release = (): void => {
    killTree(child, 'SIGKILL');
    for (const pipe of pipes) pipe?.destroy();
    process.off('exit', release);
  };
  process.on('exit', release);

  let leftRunning = false;
  try {
    const end = await firstEnd(child, timeoutMs, signal);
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
    // The pipes keep flowing, so a background child that writes is neither blocked nor broken.
    for (const pipe of pipes) pipe?.off('data', onOutput).resume();
    if (leftRunning) signal.addEventListener('abort', release, { once: true });
    else release();
  }
}

/** The name of the shell that `runShell` uses. Models write bash, whatever the user's own shell is. */
export function shellName(): string {
  if (process.platform === 'win32') return 'cmd.exe';
  return existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh';
}

function startShell(command: string, { cwd, env }: ShellOptions): ChildProcess {
  const windows = process.platform === 'win32';
  // One pipe for both streams keeps their lines in the order that they were written.
  return spawn(windows ? command : `exec 2>&1; ${command}`, {
    cwd,
    env,
    shell: shellName(),
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: !windows,
    windowsHide: true,
  });
}

function firstEnd(child: ChildProcess, timeoutMs: number, signal: AbortSignal): Promise<ShellEnd> {
  let timer: NodeJS.Timeout;
  let stop: () => void;
  return new Promise<ShellEnd>((resolve, reject) => {
    timer = setTimeout(() => resolve({ ended: 'timed-out' }), timeoutMs);
    stop = () => resolve({ ended: 'stopped' });
    signal.addEventListener('abort', stop);
    child.on('error', reject);
    child.once('exit', (exitCode, killedBy) =>
      resolve(
        exitCode === null
          ? { ended: 'killed', signal: String(killedBy) }
          : { ended: 'exited', exitCode, leftRunning: false },
      ),
    );
  }).finally(() => {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
  });
}

function within(event: Promise<void>, ms: number): Promise<void> {
  return new Promise((resolve) => {
    // Timers run before pending reads, so on a busy machine the reads get one more turn.
    const timer = setTimeout(() => setImmediate(resolve), ms);
    void event.then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}
