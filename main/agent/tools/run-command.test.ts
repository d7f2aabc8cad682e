import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { callTool } from '../../../e2e/scripted-provider.ts';
import { estimateTokens } from '../../../shared/tokens.ts';
import { tempFolder } from '../../platform/testing/folders.ts';
import { isRunning } from '../../platform/testing/processes.ts';
import { chatIn } from '../testing/chat.ts';

test('output and errors come in order, with the exit code, and the work log hears of it', async () => {
  const chat = await chatIn({ 'here.txt': '' });
  const command = 'ls; echo oops >&2; echo last; exit 3';
  expect(await chat.call('run_command', { command })).toMatchObject({
    status: 'failed',
    output: 'here.txt\noops\nlast\n[Exit code 3.]',
  });
  expect(chat.activities).toEqual([
    { kind: 'command', command, exitCode: 3, output: 'here.txt\noops\nlast', startedAt: expect.any(Number) },
  ]);
});

test('a syntax error is reported', async () => {
  const chat = await chatIn();
  expect((await chat.call('run_command', { command: 'if then' })).output).toMatch(/syntax error/i);
});

test('long output keeps its tail, without colours or overwritten progress', async () => {
  const chat = await chatIn({}, { window: 8_000 });
  const { output } = await chat.call('run_command', {
    command: String.raw`seq 300000; printf '10%%\r\033[31mdone\033[0m\r\n'`,
  });
  expect(output).toMatch(/^\[Earlier output was left out\.\]\n299\d{3}\n.*300000\ndone\n\[Exit code 0\.\]$/s);
  expect(estimateTokens(output)).toBeLessThanOrEqual(1_200);
});

test('a command that reads its input does not wait', async () => {
  const chat = await chatIn();
  expect((await chat.call('run_command', { command: 'cat' })).output).toBe('[Exit code 0.]');
});

test("commands get the login shell's PATH, asked for once, and neither the key nor Electron's variables", async () => {
  const bin = tempFolder({
    shell: '#!/bin/sh\necho Welcome; echo x >> "$0.asked"; PATH=/from/profile:$PATH exec sh -c "$2"',
  });
  chmodSync(join(bin, 'shell'), 0o755);
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('SHELL', join(bin, 'shell'));
  vi.stubEnv('OPENAI_API_KEY', 'withheld');
  vi.stubEnv('ELECTRON_RUN_AS_NODE', 'withheld');
  const chat = await chatIn();

  const { output } = await chat.call('run_command', {
    command: 'echo "[$OPENAI_API_KEY$ELECTRON_RUN_AS_NODE] $PATH"',
  });
  expect(output).toMatch(/^\[\] \/from\/profile:/);
  expect((await chat.call('run_command', { command: 'cat "$SHELL.asked"' })).output).toBe(
    'x\n[Exit code 0.]',
  );
});

test('a login shell that is missing costs only its PATH', async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('SHELL', join(tempFolder(), 'absent'));
  const chat = await chatIn();
  expect((await chat.call('run_command', { command: 'ls' })).status).toBe('done');
});

test('output is live, and Stop ends every child: one that ignores the request, and one in its own group', async () => {
  const chat = await chatIn();
  const command = `(trap '' TERM; exec sleep 300) & echo $!; set -m; sleep 300 & echo $!; wait`;
  chat.provider.chat.reply(callTool('run_command', { command }));
  const turn = chat.send('Run');
  await expect
    .poll(() => chat.ofKind('tool'))
    .toMatchObject([{ status: 'running', output: expect.stringMatching(/^\d+\n\d+$/) }]);
  const pids = chat.ofKind('tool')[0]?.output.split('\n') ?? [];
  expect(pids.map(isRunning)).toEqual([true, true]);
  chat.stop();

  expect(await turn).toBe('stopped');
  await expect.poll(() => pids.map(isRunning)).toEqual([false, false]);
  expect(chat.ofKind('tool')).toMatchObject([
    { status: 'stopped', output: expect.stringContaining(pids.join('\n')) },
  ]);
  expect(chat.activities).toMatchObject([{ kind: 'cut-off' }]);
  expect(await chat.send('Still there?')).toBe('completed');
});

test('a command that runs out of time is ended, and is not logged as a failure', async () => {
  const chat = await chatIn();
  const item = await chat.call('run_command', { command: 'sleep 300; touch finished', timeout: 0.2 });
  expect(item).toMatchObject({ status: 'failed', output: expect.stringMatching(/Timed out after 0.2 s/) });
  expect(existsSync(join(chat.folder, 'finished'))).toBe(false);
  expect(chat.activities).toMatchObject([{ kind: 'cut-off' }]);
});

test('a background child does not hold up the call, serves the rest of the turn, and ends with it', async () => {
  const chat = await chatIn();
  chat.provider.chat.reply(callTool('run_command', { command: 'sleep 300 & echo $! > pid' }), () =>
    isRunning(chat.read('pid')) ? 'It runs.' : 'It is gone.',
  );
  await chat.send('Start the server');

  expect(chat.items.slice(-2)).toMatchObject([
    { status: 'done', output: expect.stringMatching(/background/) },
    { text: 'It runs.' },
  ]);
  await expect.poll(() => isRunning(chat.read('pid'))).toBe(false);
});

test.runIf(process.platform === 'linux')(
  'a background child in a group of its own also ends with the turn',
  async () => {
    const chat = await chatIn();
    const command = 'set -m; sleep 300 & echo $! > pid';
    chat.provider.chat.reply(callTool('run_command', { command }), () =>
      isRunning(chat.read('pid')) ? 'It runs.' : 'It is gone.',
    );
    await chat.send('Start the server');
    const pid = chat.read('pid');
    onTestFinished(() => void (isRunning(pid) && process.kill(Number(pid))));

    await expect.poll(() => isRunning(pid)).toBe(false);
    expect(chat.items.slice(-2)).toMatchObject([
      { output: expect.stringMatching(/background/) },
      { text: 'It runs.' },
    ]);
  },
);
