import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { callTool, startProvider } from '../../../e2e/scripted-provider.ts';
import { isRunning } from '../../platform/testing/processes.ts';
import { commandIn } from '../testing/command.ts';

/** One child ignores the request to end, and one has a process group of its own. */
const FAMILY = `(trap '' TERM; exec sleep 300) & a=$!; set -m; sleep 300 & echo $$ $a $! > new; mv new pids; wait`;

async function chatRunning(args) {
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  provider.chat.reply(callTool('run_command', { command: FAMILY, ...args }));
  const command = commandIn();
  Object.assign(command.env, provider.env);
  const child = command.start(['chat', '--yes']);
  onTestFinished(() => void child.kill());
  child.stdin.write('Start it\n');

  const file = join(command.folder, 'pids');
  await expect.poll(() => existsSync(file)).toBe(true);
  const running = () => readFileSync(file, 'utf8').trim().split(' ').filter(isRunning);
  expect(running()).toHaveLength(3);
  return { child, running };
}

test('the end of a terminal chat ends its background commands', async () => {
  const { child, running } = await chatRunning({ background: true });
  child.stdin.end();
  expect(await once(child, 'exit')).toEqual([0, null]);
  await expect.poll(running).toEqual([]);
});

test.each([
  ['a long command', {}],
  ['a background command', { background: true }],
])('a crash ends %s and all that it started', async (_, args) => {
  const { child, running } = await chatRunning(args);
  child.kill('SIGKILL');
  await expect.poll(running).toEqual([]);
});
