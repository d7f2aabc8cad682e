// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the files under test use that syntax
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text as bodyOf } from 'node:stream/consumers';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { callTool } from '../../../e2e/scripted-provider.ts';
import { estimateTokens } from '../../../shared/tokens.ts';
import { tempFolder } from '../../platform/testing/folders.ts';
import { isRunning } from '../../platform/testing/processes.ts';
import { chatIn } from '../testing/chat.ts';
import { entryOfForm, readServerFile } from './config.ts';
import { McpServers } from './servers.ts';
import { testServer } from './testing/entry.ts';

const PIXEL = {
  type: 'image',
  mimeType: 'image/png',
  data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
};

async function chatWith(mcpServers, { window = 32_000, patienceMs = 30_000 } = {}) {
  const folder = tempFolder({ 'servers.json': JSON.stringify({ mcpServers }) });
  const configs = readServerFile(join(folder, 'servers.json'), folder);
  const mcp = new McpServers(() => configs, { folder, patienceMs });
  onTestFinished(() => mcp.close());
  const chat = await chatIn({}, { window, mcp });
  return {
    ...chat,
    mcp,
    configs,
    serverFolder: folder,
    offered: () => chat.provider.chat.last().tools.filter((name) => name.startsWith('mcp__')),
    notices: () => chat.ofKind('notice').map(({ text }) => text),
  };
}

/** A server over HTTP, whose one tool is answered by `answer`. */
async function httpServer(answer) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== 'Bearer open-sesame') return void response.writeHead(401).end();
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const { id, method, params } = JSON.parse(await bodyOf(request));
    const reply = (result) =>
      void response
        .setHeader('content-type', 'application/json')
        .end(JSON.stringify({ jsonrpc: '2.0', id, result }));
    if (method === 'initialize')
      reply({ ...params, capabilities: { tools: {} }, serverInfo: { name: 'web', version: '1' } });
    else if (method === 'tools/list') reply({ tools: [{ name: 'ask', inputSchema: { type: 'object' } }] });
    else if (method === 'tools/call') answer(params.arguments, reply, response);
    else response.writeHead(202).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address() as { port: number };
  return { url: `http://127.0.0.1:${port}/mcp`, headers: { Authorization: 'Bearer open-sesame' } };
}

describe('using a tool', () => {
  test('it asks with the arguments shown, is denied while read-only, and runs in Auto', async () => {
    const chat = await chatWith({ test: testServer() });
    const write = () => chat.call('mcp__test__write', { path: 'made' });
    chat.user.mode = 'read-only';
    expect((await write()).status).toBe('denied');
    expect(existsSync(join(chat.serverFolder, 'made'))).toBe(false);

    for (const mode of ['ask', 'accept-edits', 'auto'] as const) {
      chat.user.mode = mode;
      expect((await write()).output).toBe('Written.');
    }
    const question = { subject: '{"path":"made"}', approval: { external: true } };
    expect(chat.asked).toMatchObject([question, question]);
  });

  test('text, images, resources and errors all reach the model', async () => {
    const chat = await chatWith({ test: testServer() });
    const echo = (result) => chat.call('mcp__test__echo', result);
    await echo({
      content: [
        { type: 'text', text: 'Words' },
        PIXEL,
        { type: 'resource', resource: { uri: 'note://1', text: 'A note' } },
        { type: 'resource', resource: { uri: 'note://2', mimeType: 'text/plain', blob: btoa('Packed') } },
        { type: 'resource_link', uri: 'note://3', name: 'Third' },
        { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
      ],
    });
    expect(chat.provider.chat.last().images).toEqual([PIXEL.data]);
    expect(chat.provider.chat.last().text).toMatch(/Words.*A note.*Packed.*note:\/\/3.*Left out.*audio/s);
    expect((await echo({ content: [], structuredContent: { sum: 3 } })).output).toBe('{"sum":3}');

    const failure = { status: 'failed', output: expect.stringContaining('No such row') };
    expect(await echo({ isError: true, content: [{ type: 'text', text: 'No such row' }] })).toMatchObject(
      failure,
    );
    expect(await echo({ error: { code: -32602, message: 'No such row' } })).toMatchObject(failure);
    expect(chat.mcp.current()[0]?.status().state).toBe('ready');
  });

  test('a huge text and a pile of images are cut to the cap', async () => {
    const chat = await chatWith({ test: testServer() });
    expect(estimateTokens((await chat.call('mcp__test__huge')).output)).toBeLessThanOrEqual(4_800);
    const { images, output } = await chat.call('mcp__test__echo', { content: Array(9).fill(PIXEL) });
    expect(images).toHaveLength(2);
    expect(output).toContain('does not fit');
  });

  test('Stop cancels the call, and the server stays', async () => {
    const chat = await chatWith({ test: testServer() });
    const { output: pid } = await chat.call('mcp__test__pid');
    chat.user.mode = 'auto';
    chat.provider.chat.reply(callTool('mcp__test__hang', {}));
    const turn = chat.send('Wait.');
    await expect.poll(() => existsSync(join(chat.serverFolder, 'hanging'))).toBe(true);
    chat.stop();
    expect(await turn).toBe('stopped');
    expect((await chat.call('mcp__test__pid')).output).toBe(pid);
    expect(readFileSync(join(chat.serverFolder, 'cancelled'), 'utf8')).toBe('once');
  });

  test("a server gets its variables, but not the model's key", async () => {
    vi.stubEnv('OPENAI_API_KEY', 'the-key');
    vi.stubEnv('WHO', 'me');
    onTestFinished(() => void vi.unstubAllEnvs());
    const chat = await chatWith({
      test: { ...testServer(), env: { A: '${WHO} ${UNSET_HERE:-you} ${env:WHO}' } },
    });
    const variable = async (name) => (await chat.call('mcp__test__env', { name })).output;
    expect(await variable('A')).toBe('me you me');
    expect(await variable('OPENAI_API_KEY')).toBe('undefined');
    expect(await variable('CLAUDE_PROJECT_DIR')).toBe(chat.serverFolder);
  });
});

describe('a server that misbehaves', () => {
  test.each([
    ['hang', /did not answer within 3 s/, 3_000],
    ['die', /exited with code 3.\nOut of cheese with \[hidden\]/, undefined],
    ['endless_line', /more than 10 MB/, undefined],
    ['endless_lines', /wrote without end/, undefined],
    ['endless_stderr', /wrote without end/, undefined],
  ])('%s costs one result, and the next call starts it again', async (tool, cause, timeout) => {
    const chat = await chatWith({ test: { ...testServer(), env: { TOKEN: 'open-sesame' }, timeout } });
    const { output: pid } = await chat.call('mcp__test__pid');
    const tools = chat.offered();
    expect(await chat.call(`mcp__test__${tool}`)).toMatchObject({
      status: 'failed',
      output: expect.stringMatching(cause),
    });
    expect(chat.offered()).toEqual(tools);
    expect((await chat.call('mcp__test__pid')).status).toBe('done');
    expect(isRunning(pid)).toBe(false);
  });

  test('each that cannot start is named once with its cause, and the others work', async () => {
    const chat = await chatWith({
      broken: testServer('broken'),
      absent: { command: 'no-such-program-here' },
      unset: { command: '${UNSET_HERE}' },
      odd: { command: 'node', args: 'x' },
      old: { type: 'sse', url: 'http://127.0.0.1/' },
      empty: null,
      test: testServer(),
    });
    expect((await chat.call('mcp__test__pid')).status).toBe('done');
    expect(chat.notices()).toEqual(
      [
        /broken.*code 3.\nOut of cheese/,
        /absent.*not found/,
        /UNSET_HERE/,
        /odd.*args/,
        /old.*"http"/,
        /empty/,
      ].map((cause) => expect.stringMatching(cause)),
    );
  });

  test('a turn goes on without one that never answers', async () => {
    const chat = await chatWith({ slow: testServer('silent') }, { patienceMs: 100 });
    expect(await chat.send('Hello')).toBe('completed');
    expect(chat.notices()).toEqual([expect.stringMatching(/slow is still starting/)]);
  });

  test('it ends, with what it started, when it is taken out or the project closes', async () => {
    const chat = await chatWith({ a: testServer(), b: testServer() });
    const pids: string[] = [];
    for (const name of ['a__pid', 'a__child', 'b__pid', 'b__child'])
      pids.push((await chat.call(`mcp__${name}`)).output);
    chat.configs.shift();
    chat.mcp.current();
    await expect.poll(() => pids.map(isRunning)).toEqual([false, false, true, true]);
    await chat.mcp.close();
    await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  });

  test('over HTTP, a flood and a broken connection each cost one result, and a refusal names the header', async () => {
    const web = await httpServer(({ how }, reply, response) => {
      if (!how) return reply({ content: [{ type: 'text', text: 'Fine.' }] });
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      if (how === 'flood') response.write(`data: ${'x'.repeat(11e6)}`);
      else response.write(': working\n\n', () => response.destroy());
    });
    const chat = await chatWith({ web, locked: { url: web.url } });
    const ask = async (how?) => (await chat.call('mcp__web__ask', { how })).output;
    expect(await ask('flood')).toContain('more than 10 MB');
    expect(await ask()).toBe('Fine.');
    expect(await ask('break')).toContain('broke off');
    expect(await ask()).toBe('Fine.');
    expect(chat.notices()).toEqual([expect.stringMatching(/locked.*401.*Authorization/)]);
  });
});

describe('the list of tools', () => {
  test('odd, long and colliding names become valid, and each reaches its own tool', async () => {
    const odd = ['a.b', 'a/b', `${'long'.repeat(30)}1`, `${'long'.repeat(30)}2`, '検索'];
    const chat = await chatWith({ 'my server': testServer('plain', ...odd) });
    await chat.send('Hello');
    const names = chat.offered();
    expect(names).toEqual([...new Set(names)].sort());
    expect(names.filter((name) => !/^[\w-]{1,64}$/.test(name))).toEqual([]);
    const reached: string[] = [];
    for (const name of names.filter((name) => /a_b|long|____/.test(name)))
      reached.push((await chat.call(name)).output);
    expect(reached.sort()).toEqual(odd.sort());
  });

  test.each([
    [8_000, /window is too small/],
    [1_000_000, /100 at most/],
  ])('thousands do not crowd out another server, in a window of %i', async (window, why) => {
    const chat = await chatWith({ a: testServer('thousands'), b: testServer() }, { window });
    expect((await chat.call('mcp__b__pid')).status).toBe('done');
    expect(chat.offered()).toContain('mcp__b__write');
    expect(chat.provider.chat.last().tools.length).toBeLessThanOrEqual(128);
    expect(chat.notices()).toEqual([expect.stringMatching(why)]);
  });

  test('a schema that a provider would refuse is sent in a form that it takes', async () => {
    const chat = await chatWith({ test: testServer() });
    await chat.send('Hello');
    const sent = chat.provider.chat.last().body.tools?.at(-1)?.function;
    const parameters = { type: 'object', properties: { list: { type: 'array', items: {} } } };
    expect(sent).toEqual({ name: 'mcp__test__write', description: 'Does write.', parameters });
  });

  test('a tool that the server adds later is offered', async () => {
    const chat = await chatWith({ test: testServer() });
    await chat.call('mcp__test__grow');
    await expect.poll(() => chat.send('And now?').then(chat.offered)).toContain('mcp__test__grown');
  });
});

describe('the configuration', () => {
  test.each([
    ['{"mcpServers": {"a": {"env": {"K": sesame}}}}', /servers.json: Unexpected token 's'. It should/],
    ['{"servers": {}}', /no "mcpServers"/],
    ['', /servers.json/],
  ])('a bad file is refused without quoting it: %s', (text, message) => {
    const folder = tempFolder({ 'servers.json': text });
    expect(() => readServerFile(join(folder, 'servers.json'), folder)).toThrow(message);
  });

  test('the form takes quoted words, Windows paths and both kinds of line', () => {
    expect(entryOfForm(`"C:\\My Tools\\x.exe" --dir='a b' it's`, 'A=b=c\r\n\nURL=http://x')).toEqual({
      command: 'C:\\My Tools\\x.exe',
      args: ['--dir=a b', "it's"],
      env: { A: 'b=c', URL: 'http://x' },
    });
    expect(entryOfForm('https://x/mcp', 'X-Key: a=b')).toEqual({
      url: 'https://x/mcp',
      headers: { 'X-Key': 'a=b' },
    });
    expect(() => entryOfForm('x', 'A=1\nsesame')).toThrow(/^Line 2 should/);
  });
});
