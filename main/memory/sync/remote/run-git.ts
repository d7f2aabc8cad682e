// Runs the user's own git, with their credentials and settings, in such a way that it can never wait for a prompt.
import { TacitError } from '../../../../shared/errors.ts';
import { envWithout, type GitResult, runGit } from '../../../platform/run-git.ts';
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
  const env: NodeJS.ProcessEnv = {
    ...envWithout(OF_A_REPOSITORY),
    ...NO_PROMPTS,
    LC_ALL: 'C',
    GIT_DIR: dir,
    GIT_DEFAULT_HASH: 'sha1',
  };

  const run: Git = async (args, { input, network } = {}) => {
    const timeoutMs = network ? NETWORK_SILENCE_MS : LOCAL_SILENCE_MS;
    const limits = {
      timeoutMs,
      whileSilent: true,
      maxBytes: MAX_OUTPUT_BYTES,
      killSignal: 'SIGKILL' as const,
    };
    const result = await runGit(args, { ...limits, cwd: dir, env, settings: SETTINGS, input, signal });
    if (result.failure) throw errorOf(result, remote);
    return result.output;
  };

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

function errorOf({ failure, errors }: GitResult, remote: string): TacitError {
  if (failure === 'stopped') return new TacitError('closed', 'The sync was stopped.');
  if (failure === 'timed-out') return gitFailure(remote, 'The connection timed out.');
  if (failure === 'too-large') return gitFailure(remote, 'The branch is far larger than any memory.');
  const advice = 'Sync needs git, which is not installed or not on the PATH. Install it from git-scm.com.';
  return failure === 'missing' ? new TacitError('sync', advice) : gitFailure(remote, errors);
}
