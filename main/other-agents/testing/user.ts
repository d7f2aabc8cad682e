import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { Sandbox } from '../../../e2e/sandbox.ts';
import { distPath } from '../../platform/dist-path.ts';
import { everythingIn } from '../../platform/testing/folders.ts';

/** The built command in a scratch home, with an environment that inherits no agent's settings. */
export function newUser() {
  const sandbox = new Sandbox();
  onTestFinished(() => sandbox.remove());
  const { env, folder, home } = sandbox;

  async function run(args: string[], input = '') {
    const child = spawn(process.execPath, [distPath('cli.cjs'), ...args], { cwd: folder, env });
    child.stdin.on('error', () => undefined).end(input);
    const [out, err, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { out, err, code };
  }

  async function hook(event: string, fields: object = {}) {
    const input = { hook_event_name: event, session_id: 'one', cwd: folder, ...fields };
    const { out, err, code } = await run(['hook'], JSON.stringify(input));
    expect({ err, code }).toEqual({ err: '', code: 0 });
    const output = JSON.parse(out || '{}');
    return {
      context: output.hookSpecificOutput?.additionalContext ?? '',
      receipt: output.systemMessage ?? '',
    };
  }

  return {
    sandbox,
    env,
    run,
    hook,
    root: join(home, '.zcode', 'cli', 'memories'),
    tacit: (...args: string[]) => run(args),
    json: async (...args: string[]) => JSON.parse((await run([...args, '--json'])).out),
    prompt: (prompt: string, fields: object = {}) => hook('UserPromptSubmit', { prompt, ...fields }),
    stop: (fields: object = {}) => hook('Stop', { last_assistant_message: 'Done.', ...fields }),
    /** The name and text of every file in the home. */
    everything: () => everythingIn(home),
  };
}
