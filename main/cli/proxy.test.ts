import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { closedPort } from '../platform/testing/ports.ts';
import { withProxy } from './proxy.ts';
import { commandIn } from './testing/command.ts';

/** Answers every request itself and opens no tunnel, so nothing leaves this machine. */
async function startProxy(answer = (response) => response.end('from the proxy')) {
  const seen: string[] = [];
  const server = createServer((request, response) => {
    seen.push([request.method, request.url, request.headers['proxy-authorization']].join(' ').trim());
    answer(response);
  });
  server.on('connect', (request, socket) => {
    seen.push(`CONNECT ${request.url}`);
    socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { seen, host: `127.0.0.1:${server.address().port}` };
}

test('the command reaches its model through HTTP_PROXY', async () => {
  const reply = { choices: [{ message: { role: 'assistant', content: 'Hello.' }, finish_reason: 'stop' }] };
  const proxy = await startProxy((response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply)),
  );
  const command = commandIn();
  Object.assign(command.env, {
    http_proxy: `http://${proxy.host}`,
    no_proxy: 'other.test',
    OPENAI_BASE_URL: 'http://model.test/v1',
    OPENAI_MODEL: 'scripted',
    OPENAI_API_KEY: 'key',
  });
  expect(await command.tacit('ask', 'Hi')).toMatchObject({ code: 0, out: expect.stringContaining('Hello.') });
  expect(proxy.seen).toContain('POST http://model.test/v1/chat/completions');
});

test('HTTPS is tunnelled through HTTPS_PROXY, which may be written without a scheme', async () => {
  const proxy = await startProxy();
  await expect(withProxy(fetch, { HTTPS_PROXY: proxy.host })('https://model.test/')).rejects.toThrow();
  expect(proxy.seen).toEqual(['CONNECT model.test:443']);
});

test("the proxy gets the user's name and password", async () => {
  const proxy = await startProxy();
  await withProxy(fetch, { HTTP_PROXY: `http://dev:p%40ss@${proxy.host}` })('http://model.test/');
  expect(proxy.seen).toEqual([`GET http://model.test/ Basic ${btoa('dev:p@ss')}`]);
});

test('a local model, and a host in NO_PROXY, are reached directly', async () => {
  const [proxy, server] = [await startProxy(), await startProxy()];
  await withProxy(fetch, { HTTP_PROXY: proxy.host })(`http://${server.host}/local`);
  // This spelling of the server's address stands in for a host on the company's network.
  const mapped = server.host.replace('127.0.0.1', '[::ffff:7f00:1]');
  await withProxy(fetch, { HTTP_PROXY: proxy.host, NO_PROXY: `a.test,${mapped}` })(`http://${mapped}/listed`);
  expect([proxy.seen, server.seen]).toEqual([[], ['GET /local', 'GET /listed']]);
});

test('a proxy that is down or misspelt is named as the cause, without its password', async () => {
  const host = `127.0.0.1:${await closedPort()}`;
  const through = (address) => withProxy(fetch, { HTTP_PROXY: address })('http://model.test/');
  await expect(through(`dev:secret@${host}`)).rejects.toThrow(`the proxy at ${host} does not answer`);
  await expect(through('ftp://dev:secret@host')).rejects.toThrow(
    /^HTTP_PROXY is not a proxy's address[^@]*$/,
  );
});

test('with no proxy set, fetch is left as it is', () => {
  expect(withProxy(fetch, { NO_PROXY: '*', HTTP_PROXY: '' })).toBe(fetch);
});
