import { spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { killTree } from './process-tree.ts';

const LOGIN_TIMEOUT_MS = 5_000;

/** The model's key, and what Electron sets for itself: with `ELECTRON_RUN_AS_NODE`, a child Electron shows no window. */
const WITHHELD =
  /^(OPENAI_(API_KEY|ADMIN_KEY|CUSTOM_HEADERS)$|ELECTRON_|CHROME_DESKTOP$|ORIGINAL_XDG_CURRENT_DESKTOP$)/i;

/** Nobody is there to page through output or to type into a prompt. */
const UNATTENDED = { PAGER: 'cat', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: 'false' };

/** The environment for the user's commands. It starts the login shell, so keep the result. */
export async function commandEnvironment(own: NodeJS.ProcessEnv): Promise<NodeJS.ProcessEnv> {
  const env = Object.fromEntries(Object.entries(own).filter(([name]) => !WITHHELD.test(name)));
  const login = process.platform === 'win32' ? [] : await loginPath(env);
  if (login.length === 0) return { ...env, ...UNATTENDED };
  // What only this process has, such as an activated virtual environment, was put there to come first.
  const added = (env.PATH ?? '').split(delimiter).filter((dir) => dir && !login.includes(dir));
  return { ...env, ...UNATTENDED, PATH: [...added, ...login].join(delimiter) };
}

/** An app started from its icon lacks the PATH that shell profiles build. Empty if the shell does not say in time. */
function loginPath(env: NodeJS.ProcessEnv): Promise<string[]> {
  const { SHELL } = env;
  if (!SHELL) return Promise.resolve([]);
  return new Promise((resolve) => {
    // Profiles print all sorts, hence the marks. `printenv` gives the same form in every shell, fish too.
    const shell = spawn(SHELL, ['-ilc', 'echo PATH_BEGIN; printenv PATH; echo PATH_END'], {
      env,
      stdio: ['ignore', 'pipe', 'ignore'],
      detached: true,
    });
    const finish = (path?: string): void => {
      clearTimeout(timer);
      shell.stdout.destroy();
      shell.unref();
      resolve(path?.split(delimiter).filter(Boolean) ?? []);
    };
    const timer = setTimeout(() => {
      killTree(shell, 'SIGKILL');
      finish();
    }, LOGIN_TIMEOUT_MS);

    let output = '';
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
      const path = /PATH_BEGIN\r?\n(.*)\r?\nPATH_END/.exec(output)?.[1];
      if (path !== undefined) finish(path);
    });
    shell.on('error', () => finish()).on('close', () => finish());
  });
}
