// The one place that starts git.
import { spawn } from 'node:child_process';
import { errorCode } from './files.ts';
import { killTree } from './process-tree.ts';
import { programPath } from './programs.ts';

const ASK_TIMEOUT_MS = 20_000;

interface GitOptions {
  cwd?: string;
  env: NodeJS.ProcessEnv;
  /** Each as for `-c`. */
  settings?: readonly string[];
  input?: string;
  timeoutMs: number;
  /** The time starts again whenever git reports its progress. */
  whileSilent?: boolean;
  maxBytes?: number;
  /** With the default, git removes its locks before it ends. */
  killSignal?: NodeJS.Signals;
  signal?: AbortSignal;
}

export interface GitResult {
  output: Buffer;
  /** The end of what it printed on standard error. */
  errors: string;
  failure?: 'missing' | 'failed' | 'timed-out' | 'too-large' | 'stopped';
}

const running = new Set<() => void>();
process.on('exit', () => {
  for (const abort of running) abort();
});

/** Inside a hook, git's variables would point at another repository. */
export function envWithout(names = /^GIT_/): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !names.test(name)));
}

/** A git that is cut short is ended with all that it started. */
export function runGit(args: readonly string[], options: GitOptions): Promise<GitResult> {
  const { cwd, env, settings = [], maxBytes = 2 ** 30, signal } = options;
  return new Promise((resolve) => {
    signal?.throwIfAborted();
    // In a session of its own, it has no terminal that ssh could ask on.
    const how = { cwd, env, detached: process.platform !== 'win32', windowsHide: true };
    const child = spawn(programPath('git'), [...settings.flatMap((each) => ['-c', each]), ...args], how);
    const chunks: Buffer[] = [];
    let [size, errors] = [0, ''];
    let failure: GitResult['failure'];
    const cutShort = (cause: typeof failure): void => {
      failure ??= cause;
      killTree(child, options.killSignal ?? 'SIGTERM');
      for (const pipe of child.stdio) pipe?.destroy();
    };
    const abort = (): void => cutShort('stopped');
    const timer = setTimeout(() => cutShort('timed-out'), options.timeoutMs);
    signal?.addEventListener('abort', abort);
    running.add(abort);
    child.on('error', (error) => {
      [failure, errors] = [errorCode(error) === 'ENOENT' ? 'missing' : 'failed', error.message];
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
      running.delete(abort);
      resolve({
        output: Buffer.concat(chunks),
        errors,
        failure: failure ?? (code === 0 ? undefined : 'failed'),
      });
    });
    child.stdout.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > maxBytes) cutShort('too-large');
      else chunks.push(chunk);
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      errors = (errors + text).slice(-8_000);
      if (options.whileSilent) timer.refresh();
    });
    // A git that fails before it reads its input is reported above.
    child.stdin.on('error', () => {}).end(options.input);
  });
}

/** What git prints about the user's repository, or undefined if it is not installed or fails. */
export async function askGit(
  args: readonly string[],
  options?: Partial<GitOptions>,
): Promise<string | undefined> {
  const usual = { env: { ...envWithout(), GIT_NO_LAZY_FETCH: '1' }, timeoutMs: ASK_TIMEOUT_MS };
  const result = await runGit(args, { ...usual, ...options }).catch(() => undefined);
  return result?.failure ? undefined : result?.output.toString().trim();
}
