import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { callTool, startProvider } from '../../../e2e/scripted-provider.ts';
import { testServer } from '../../agent/mcp/testing/entry.ts';
import { tempFolder } from '../../platform/testing/folders.ts';
import { isRunning } from '../../platform/testing/processes.ts';
import { commandIn } from '../testing/command.ts';

const NAMED = ['--mcp-config', '.mcp.json'];

async function project() {
  const provider = await startProvider();
  onTestFinished(() => provider.close());
  const command = commandIn(
    tempFolder({ '.mcp.json': JSON.stringify({ mcpServers: { test: testServer() } }) }),
  );
  Object.assign(command.env, provider.env);
  return { ...command, provider, has: (file) => existsSync(join(command.folder, file)) };
}

test("the project's .mcp.json is not started unless it is named, and a missing file is an error", async () => {
  const { tacit, provider } = await project();
  await tacit('ask', '--mode', 'auto', 'Hello');
  expect(provider.chat.last().tools.join()).not.toContain('mcp__');
  expect(await tacit('ask', '--mcp-config', 'none.json', 'Hello')).toMatchObject({
    code: 1,
    err: expect.stringContaining('Could not read none.json: there is no such file'),
  });
});

test('--yes does not cover an MCP tool', async () => {
  const { tacit, provider, has } = await project();
  provider.chat.reply(callTool('mcp__test__write', { path: 'made' }));
  expect((await tacit('ask', '--yes', ...NAMED, 'Write')).err).toContain('--mode auto allows');
  expect(has('made')).toBe(false);
});

test('/undo takes back what an MCP tool wrote', async () => {
  const { run, provider, has } = await project();
  provider.chat.reply(callTool('mcp__test__write', { path: 'made' }));
  const { err } = await run(['chat', '--mode', 'auto', ...NAMED], 'Write\n/undo all\n');
  expect(err).toContain('made +1 -0');
  expect(has('made')).toBe(false);
});

test.each(['its end', 'SIGINT', 'SIGKILL'])(
  'what a server started does not outlive the chat: %s',
  async (how) => {
    const { start, provider } = await project();
    provider.chat.reply(callTool('mcp__test__child', {}), 'Started.');
    const child = start(['chat', '--mode', 'auto', ...NAMED]);
    child.stdin.write('Start it\n');
    await once(child.stdout, 'data');
    const pid = provider.chat.last().latest;
    expect(isRunning(pid)).toBe(true);
    if (how === 'its end') child.stdin.end();
    else child.kill(how as NodeJS.Signals);
    await once(child, 'exit');
    await expect.poll(() => isRunning(pid)).toBe(false);
  },
);
