import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool } from '../../e2e/scripted-provider.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import { writeFiles } from '../platform/testing/folders.ts';
import { isRunning } from '../platform/testing/processes.ts';
import { chatIn } from './testing/chat.ts';

const inBackground = (chat, command) => chat.call('run_command', { command, background: true });

test('a server outlives its turn, each read gives only what is new, and the agent can stop it', async () => {
  const chat = await chatIn();
  const command =
    'echo $$ > pid; echo ready; until [ -f request ]; do sleep 0.05; done; echo GET /; sleep 300';
  const started = await inBackground(chat, command);
  expect(started.output).toContain('Running in the background, with id 1.');
  await expect.poll(() => chat.background.outputOf(1)).toBe('ready');
  expect(started.output + (await chat.call('read_command', { id: 1 })).output).toContain('ready');

  writeFiles(chat.folder, { request: '' });
  await expect.poll(() => chat.background.outputOf(1)).toBe('ready\nGET /');
  expect((await chat.call('read_command', { id: '1' })).output).toMatch(/^GET \/\n\[Running/);

  expect(await chat.call('stop_command', { id: 1 })).toMatchObject({
    subject: command,
    output: '[No new output. Stopped.]',
  });
  expect(isRunning(chat.read('pid'))).toBe(false);
  expect((await chat.call('stop_command', { id: 1 })).status).toBe('done');
});

test('the agent can wait for a long command, and learns that it failed', async () => {
  const chat = await chatIn();
  await inBackground(chat, 'until [ -f go ]; do sleep 0.05; done; sleep 0.3; echo broken; exit 2');
  writeFiles(chat.folder, { go: '' });
  expect(await chat.call('read_command', { id: 1, wait: 100 })).toMatchObject({
    status: 'failed',
    output: 'broken\n[Exit code 2.]',
  });
});

test('Stop ends a wait and leaves the command running', async () => {
  const chat = await chatIn();
  await inBackground(chat, 'sleep 300');
  chat.provider.chat.reply(callTool('read_command', { id: 1, wait: 300 }));
  const turn = chat.send('Wait for it');
  await expect.poll(() => chat.ofKind('tool').at(-1)?.name).toBe('read_command');
  chat.stop();
  expect(await turn).toBe('stopped');
  expect(chat.background.list()).toMatchObject([{ state: 'running' }]);
});

test('a server that the command put behind & counts as running until it ends', async () => {
  const chat = await chatIn();
  await inBackground(chat, 'sleep 300 > /dev/null 2>&1 & echo $! > pid');
  await expect.poll(() => isRunning(chat.read('pid'))).toBe(true);
  expect(chat.background.list()).toMatchObject([{ state: 'running' }]);
  process.kill(Number(chat.read('pid')));
  await expect.poll(() => chat.background.list()).toMatchObject([{ state: 'done' }]);
});

test('a flood is cut to its end, and the model is told', async () => {
  const chat = await chatIn({}, { window: 8_000 });
  await inBackground(chat, 'until [ -f go ]; do sleep 0.05; done; seq 1000000');
  writeFiles(chat.folder, { go: '' });
  const { output } = await chat.call('read_command', { id: 1, wait: 100 });
  expect(output).toMatch(/^\[Earlier output was left out\.\]\n.*\n1000000\n\[Exit code 0\.\]$/s);
  expect(estimateTokens(output)).toBeLessThanOrEqual(1_200);
});

test('a background command needs approval like any other', async () => {
  const chat = await chatIn();
  chat.user.answer = async () => ({ choice: 'deny' });
  expect((await inBackground(chat, 'touch ran')).status).toBe('denied');
  expect(chat.background.list()).toEqual([]);
  expect(existsSync(join(chat.folder, 'ran'))).toBe(false);
});

test('an unknown id, and one command too many, are answered with what is running', async () => {
  const chat = await chatIn();
  expect((await chat.call('read_command', { id: 4 })).output).toMatch(
    /no background command 4.*Running: none/,
  );
  for (let count = 0; count < 8; count++)
    chat.background.start('sleep 300', { cwd: chat.folder, env: process.env });
  expect((await inBackground(chat, 'sleep 301')).output).toMatch(/^Not started.*Running: 1 \(sleep 300\), 2/);
});
