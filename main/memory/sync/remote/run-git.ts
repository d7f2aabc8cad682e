// Runs the user's own git, with their credentials and settings, in such a way that it can never wait for a prompt.
import { spawn } from 'node:child_process';
import { TacitError } from '../../../../shared/errors.ts';
import { errorCode } from '../../../platform/files.ts';
import { killTree } from '../../../platform/process-tree.ts';
import { programPath } from '../../../platform/programs.ts';
import { gitFailure } from './failures.ts';

const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;
/** A transfer reports its progress, so this much silence means that the other end is gone. */
const NETWORK_SILENCE_MS = 30_000;
const LOCAL_SILENCE_MS = 300_000;

/** Set inside a git hook, where they would point at the user's repository. */
const OF_A_REPOSITORY =
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|OBJECT_DIRECTORY|ALTERNATE_\w+|QUARANTINE_PATH)$/;
const NO_PROMPTS = {
  GIT_TERMINAL_PROMPT: '0',
  GIT_ASKPASS: '',
  SSH_ASKPASS_REQUIRE: 'never',
  GCM_INTERACTIVE: 'never',
};
/** Nothing may keep old objects, or run in the background. The user's hooks and push options are meant for their code. */
const SETTINGS = [
  'core.logAllRefUpdates=false',
  'gc.auto=0',
  'maintenance.auto=false',
  'fetch.writeCommitGraph=false',
  'push.gpgSign=false',
  'push.pushOption=',
  'core.hooksPath=no-hooks',
];

interface GitOptions {
  input?: string;
  /** It talks to the remote. */
  network?: boolean;
}

export type Git = (args: string[], options?: GitOptions) => Promise<Buffer>;

export function gitIn(dir: string, remote: string, signal?: AbortSignal): Git {
  const inherited = Object.entries(process.env).filter(([name]) => !OF_A_REPOSITORY.test(name));
  const env: NodeJS.ProcessEnv = {
    ...Object.fromEntries(inherited),
    ...NO_PROMPTS,
    LC_ALL: 'C',
    GIT_DIR: dir,
    GIT_DEFAULT_HASH: 'sha1',
  };

  const run: Git = (args, { input = '', network = false } = {}) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // In a session of its own, it has no terminal that ssh could ask on.
      const options = { cwd: dir, env, detached: process.platform !== 'win32', windowsHide: true };
      const child = spawn(
        programPath('git'),
        [...SETTINGS.flatMap((each) => ['-c', each]), ...args],
        options,
      );
      const chunks: Buffer[] = [];
      let [size, errors] = [0, ''];
      const end = (error?: unknown): void => {
        clearTimeout(silence);
        signal?.removeEventListener('abort', abort);
        process.off('exit', abort);
        if (child.pid && child.exitCode === null) killTree(child, 'SIGKILL');
        if (error) reject(error);
        else resolve(Buffer.concat(chunks));
      };
      const abort = (): void => end(new TacitError('closed', 'The sync was stopped.'));
      const silence = setTimeout(
        () => end(gitFailure(remote, 'The connection timed out.')),
        network ? NETWORK_SILENCE_MS : LOCAL_SILENCE_MS,
      );
      signal?.addEventListener('abort', abort);
      process.on('exit', abort);
      child.stdout.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_OUTPUT_BYTES) end(gitFailure(remote, 'The branch is far larger than any memory.'));
        else chunks.push(chunk);
      });
      child.stderr.on('data', (chunk: Buffer) => {
        errors = (errors + chunk.toString()).slice(-8_000);
        silence.refresh();
      });
      child.on('error', (error) => end(errorCode(error) === 'ENOENT' ? missingGit() : error));
      child.on('close', (code) => end(code === 0 ? undefined : gitFailure(remote, errors)));
      // A git that fails before it reads its input is reported above.
      child.stdin.on('error', () => {}).end(input);
    });

  let isSshChosen =
    Boolean(env.GIT_SSH_COMMAND || env.GIT_SSH) || !/^(\w+\+)?ssh:|^[^/]{2,}:(?!\/\/)/.test(remote);
  return async (args, options) => {
    if (options?.network && !isSshChosen) {
      isSshChosen = true;
      // On Windows, ssh would ask in its hidden console. A command of the user's own is left as it is.
      const own = await run(['config', '--default', '', 'core.sshCommand']);
      if (!own.toString().trim()) env.GIT_SSH_COMMAND = 'ssh -o BatchMode=yes';
    }
    return run(args, options);
  };
}

function missingGit(): TacitError {
  return new TacitError(
    'sync',
    'Sync needs git, which is not installed or not on the PATH. Install it from git-scm.com.',
  );
}
