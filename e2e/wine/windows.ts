// A user's Windows machine under Wine. `npm run test:wine` names its Node and the staged package.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdtempSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { tempFolder, writeFiles } from '../../main/platform/testing/folders.ts';
import { callTool, startProvider } from '../scripted-provider.ts';

const { WINDOWS_NODE = '', WINDOWS_PACKAGE = '' } = process.env;

export const windowsPath = (path: string) => `Z:${path.replaceAll('/', '\\')}`;
const PRELOAD = windowsPath(join(import.meta.dirname, 'no-keep-alive.cjs'));
export const node = windowsPath(WINDOWS_NODE);

export async function windowsWith(files: Parameters<typeof writeFiles>[1] = {}) {
  const scratch = tempFolder();
  const folder = join(scratch, 'My Shop é');
  const storage = join(scratch, 'storage');
  writeFiles(folder, { 'README.md': '# Shop\r\n', ...files });
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  const env = { ...process.env, ...provider.env, LC_ALL: 'C.UTF-8', ZCODE_STORAGE_DIR: windowsPath(storage) };

  /** Through files, since Windows' Node cannot use a Unix pipe. */
  async function tacit(...args: string[]) {
    const streams = mkdtempSync(join(scratch, 'streams-'));
    const stdio = ['in', 'out', 'err'].map((name) => openSync(join(streams, name), 'w+'));
    const cli = windowsPath(join(WINDOWS_PACKAGE, 'dist', 'cli.js'));
    const [code] = await once(
      spawn('wine', [WINDOWS_NODE, '--require', PRELOAD, cli, ...args], { cwd: folder, env, stdio }),
      'exit',
    );
    for (const fd of stdio) closeSync(fd);
    const read = (name: string) => readFileSync(join(streams, name), 'utf8');
    return { code, out: read('out'), err: read('err') };
  }

  return {
    ...{ folder, storage, provider, env, tacit },
    json: async (...args: string[]) => JSON.parse((await tacit(...args, '--json')).out),
    /** One turn in which the model makes these calls in order. Resolves to the result of each. */
    async calls(...calls: [name: string, args: unknown][]) {
      provider.chat.reply(...calls.map(([name, args]) => callTool(name, args)), 'Done.');
      const { code, err } = await tacit('ask', '--yes', 'Go on.');
      if (code !== 0) throw new Error(err);
      return provider.chat.requests.slice(-calls.length).map(({ latest }) => latest);
    },
  };
}
