import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { expect, test } from './fixtures.ts';
import { callTool } from './scripted-provider.ts';

test('an MCP server is reached through the system’s proxy, and a broken call costs one result', async ({
  app,
  provider,
}) => {
  const server = new McpServer({ name: 'web', version: '1' });
  server.registerTool('ask', {}, async ({ requestInfo }) => ({
    content: [{ type: 'text', text: `Grüße, ${requestInfo?.headers.authorization}` }],
  }));
  server.registerTool(
    'break',
    {},
    () => new Promise(() => setTimeout(() => proxy.closeAllConnections(), 200)),
  );
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  await server.connect(transport);
  // Only a proxy is sent the whole URL.
  const urls = new Set<string | undefined>();
  const proxy = createServer((request, response) => {
    urls.add(request.url);
    void transport.handleRequest(request, response);
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const site = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`;

  await app.start();
  const rules = { proxyRules: site, proxyBypassRules: `<-loopback>,${new URL(provider.baseUrl).host}` };
  await app.electron.evaluate(({ session }, rules) => session.defaultSession.setProxy(rules), rules);
  await app.request('mcp.save', {
    server: { name: 'web', target: `${site}/mcp` },
    secrets: 'Authorization: Bearer open-sesame',
    keyStorage: 'session',
  });
  async function use(tool: string) {
    provider.chat.reply(callTool(`mcp__web__${tool}`, {}), 'Done.');
    await app.send(`Use ${tool}`);
    await app.button('Allow').click();
    await app.idle();
    return provider.chat.last().latest;
  }

  expect(await use('ask')).toBe('Grüße, Bearer open-sesame');
  expect(await use('break')).toContain('broke off');
  expect([...urls]).toEqual([`${site}/mcp`]);
  expect(JSON.stringify(await app.request('app.state', {}))).toContain('"alerts":[]');
  proxy.close().closeAllConnections();
});
