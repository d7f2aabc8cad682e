import { readdirSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { distPath } from '../../platform/dist-path.ts';
import { writeFiles } from '../../platform/testing/folders.ts';
import { commandIn } from '../testing/command.ts';

async function connect() {
  const command = commandIn();
  const client = new Client({ name: 'test', version: '1' });
  const args = [distPath('cli.js'), 'mcp', '--project', command.folder];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env: command.env }));
  onTestFinished(() => client.close());
  const call = async (name: string, given?: Record<string, unknown>) =>
    (await client.callTool({ name, arguments: given })).structuredContent;
  return { ...command, client, call };
}

test('every tool works on the memory that the command sees', async () => {
  const { client, call, tacit, json } = await connect();
  expect((await client.listTools()).tools).toHaveLength(8);

  await call('remember', { content: 'We deploy from staging', type: 'project', tags: ['deploy'] });
  await call('remember_success', { task: 'refactored auth', tools: ['edit'], result: 'green' });
  await call('remember_failure', { task: 'upgraded the bundler', error: 'out of heap' });
  await tacit('remember', 'Prices are in cents');

  expect(await call('list_memories')).toEqual({ memories: await json('list') });
  expect(await call('recall', { query: 'price' })).toMatchObject({
    memories: [{ content: 'Prices are in cents' }],
  });
  expect(await call('recall_by_tags', { tags: ['failure'] })).toMatchObject({
    memories: [{ importance: 0.9 }],
  });
  expect(await call('memory_recent', { limit: 1 })).toMatchObject({ memories: [{ source: 'user' }] });
  expect(await call('memory_recent')).toMatchObject({ memories: { length: 4 } });
  expect(await call('forget', { query: 'staging' })).toMatchObject({ forgotten: [{ source: 'agent' }] });
  expect(await json('list')).toHaveLength(3);
});

test('a refusal is a tool error that gives the reason, and the server goes on', async () => {
  const { client, call } = await connect();

  const refused = await client.callTool({
    name: 'remember',
    arguments: { content: 'DB_PASSWORD=Tr0ub4dor-9x7q' },
  });

  expect(refused).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('password') }] });
  expect(await call('list_memories')).toEqual({ memories: [] });
});

test('the index is a resource, without private comments, and reading creates nothing', async () => {
  const { client, tacit, root } = await connect();
  const uri = (await client.listResources()).resources[0]?.uri ?? '';
  expect((await client.readResource({ uri })).contents).toMatchObject([{ text: '' }]);
  expect(readdirSync(root)).toEqual([]);

  writeFiles((await tacit('path')).out.trim(), {
    'MEMORY.md': '- Ask before schema changes\n<!-- salary -->\n',
  });
  const index = JSON.stringify(await client.readResource({ uri }));

  expect(index).toContain('Ask before schema changes');
  expect(index).not.toContain('salary');
});

test('it answers all that came before the end of its input, writes only messages, and ends', async () => {
  const { run, json } = commandIn();
  const hello = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'test', version: '1' },
  };
  const requests = [
    { id: 1, method: 'initialize', params: hello },
    ...[2, 3, 4].map((id) => ({
      id,
      method: 'tools/call',
      params: { name: 'remember', arguments: { content: `Fact ${id}` } },
    })),
  ];
  const lines = requests.map((request) => JSON.stringify({ jsonrpc: '2.0', ...request }));

  const { out, code } = await run(['mcp'], `not JSON\n${lines.join('\n')}\n`);

  expect(
    out
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).id)
      .sort(),
  ).toEqual([1, 2, 3, 4]);
  expect(code).toBe(0);
  expect(await json('list')).toHaveLength(3);
});

test('null for an optional argument is taken as leaving it out', async () => {
  const { client, call } = await connect();

  await call('remember', { content: 'We use pnpm', type: null, tags: null });
  await call('remember_success', { task: 'built it', tools: null, result: null });

  expect(await call('memory_recent', { limit: null })).toMatchObject({ memories: { length: 2 } });
  const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === 'recall');
  expect(inputSchema).toMatchObject({ required: ['query'], properties: { limit: { type: 'integer' } } });
});

test('a secret written by hand into a fact is in no result', async () => {
  const { client, call, tacit } = await connect();
  writeFiles((await tacit('path')).out.trim(), { 'staging.md': 'Staging needs DB_PASSWORD=Tr0ub4dor-9x7q' });

  const results = [
    await call('list_memories'),
    await call('recall', { query: 'staging' }),
    await client.readResource({ uri: 'tacit://memory/index' }),
    await call('forget', { query: 'staging' }),
  ];

  for (const text of results.map((result) => JSON.stringify(result))) {
    expect(text).toContain('DB_PASSWORD=[redacted]');
    expect(text).not.toContain('Tr0ub4dor');
  }
});
