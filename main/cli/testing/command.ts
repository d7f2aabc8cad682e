import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { distPath } from '../../platform/dist-path.ts';
import { tempFolder } from '../../platform/testing/folders.ts';

/** The built command, with a project and a storage root of its own. */
export function commandIn(folder = tempFolder(), root = tempFolder()) {
  const env = { ...process.env, ZCODE_STORAGE_DIR: root };
  const start = (args: string[]) =>
    spawn(process.execPath, [distPath('cli.js'), ...args], { cwd: folder, env });

  async function run(args: string[], input: string | Buffer = '') {
    const child = start(args);
    // A command that takes no input may be gone before it is written.
    child.stdin.on('error', () => undefined).end(input);
    const [out, err, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    return { out, err, code };
  }

  return {
    folder,
    root,
    env,
    start,
    run,
    tacit: (...args: string[]) => run(args),
    json: async (...args: string[]) => JSON.parse((await run([...args, '--json'])).out),
  };
}
