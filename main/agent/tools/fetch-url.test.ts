import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test, vi } from 'vitest';
import { estimateTokens } from '../../../shared/tokens.ts';
import { chatIn } from '../testing/chat.ts';

/** A page is [status, headers, body], or a function that is given the response. */
async function site(pages) {
  const requests = [];
  const server = createServer(({ url }, response) => {
    requests.push(url);
    const page = pages[url] ?? [404, {}, 'No such page'];
    if (typeof page === 'function') page(response);
    else response.writeHead(page[0], page[1]).end(page[2]);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}`, requests };
}

const page = (type, body) => [200, type ? { 'content-type': type } : {}, body];
const redirect = (location) => [302, { location }];

test('a page comes as readable text, with links that can be followed', async () => {
  const html = `<html><head><title>T</title><style>p{}</style></head><body><nav>Menu</nav><script>track()</script>
    <h1>useCart <a href="#x">#</a></h1><p>Tom &amp; <a href="../b">Jerry</a></p><pre>if (a)\n  b()</pre>
    <table><tr><th>Name</th><td>Type</td></tr><tr><td>id</td><td>int</td></tr></table>`;
  const { url } = await site({ '/docs/a': page('text/html', html) });
  const { output } = await (await chatIn()).call('fetch_url', { url: `${url}/docs/a` });
  expect(output).toBe(`useCart #\n\nTom & Jerry [${url}/b]\n\nif (a)\n  b()\n\nName | Type |\nid | int |`);
});

test.each([
  ['text/plain; charset=Shift_JIS', Buffer.from('93fa967b8cea', 'hex'), '日本語'],
  ['text/html', Buffer.from('<meta charset="koi8-r">\xcd\xc9\xd2', 'latin1'), 'мир'],
  ['text/plain; charset="iso-8859-1"', Buffer.from('\x93café\x94', 'latin1'), '“café”'],
  ['text/plain; charset=latin1', Buffer.from('\ufeffcafé', 'utf16le'), 'café'],
  ['application/json; charset=unheard-of', '{"a":"<é>"}', '{"a":"<é>"}'],
  ['video/mp2t', 'export type A = 1;', 'export type A = 1;'],
  ['', '<!DOCTYPE html><p>é</p>', 'é'],
])('what is sent as %j is decoded', async (type, body, text) => {
  const { url } = await site({ '/': page(type, body) });
  expect((await (await chatIn()).call('fetch_url', { url })).output).toBe(text);
});

test('it asks by host, and again before a redirect reaches another', async () => {
  const other = await site({ '/': page('text/plain', 'Elsewhere') });
  const first = await site({ '/a': redirect('/b'), '/b': redirect(other.url), '/c': page('', 'Here') });
  const chat = await chatIn();
  chat.user.mode = 'accept-edits';
  chat.user.answer = async () => ({ choice: chat.asked.length === 1 ? 'always' : 'deny' });

  expect((await chat.call('fetch_url', { url: `${first.url}/a` })).status).toBe('denied');
  expect((await chat.call('fetch_url', { url: `${first.url}/c` })).output).toBe('Here');
  expect(chat.asked.map(({ approval }) => approval)).toEqual(
    [first, other].map(({ host }) => ({ always: `Fetch pages from ${host}`, external: true })),
  );
  expect(other.requests).toEqual([]);

  chat.user.mode = 'auto';
  expect((await chat.call('fetch_url', { url: `${first.url}/a` })).output).toBe(
    `[Redirected to ${other.url}/]\nElsewhere`,
  );
  chat.user.mode = 'read-only';
  expect((await chat.call('fetch_url', { url: `${first.url}/c` })).status).toBe('denied');
});

test('a redirect to an address that the server did not escape is followed', async () => {
  const unescaped = Buffer.from('/café').toString('latin1');
  const { url } = await site({ '/': redirect(unescaped), '/caf%C3%A9': page('text/plain', 'Here') });
  expect((await (await chatIn()).call('fetch_url', { url })).output).toMatch(/Here$/);
});

test('what cannot be read is a failure that says why', async () => {
  const { url, host } = await site({
    '/round': redirect('/round'),
    '/data': redirect('data:text/plain,a'),
    '/image': page('image/png', 'PNG'),
    '/broken': (response) => response.destroy(),
  });
  const chat = await chatIn();
  for (const [address, output] of [
    [`${url}/absent`, /HTTP 404.*No such page/s],
    [`${url}/round`, /more than 10 times/],
    [`${url}/data`, /redirects to data:.* not an http/],
    [`${url}/image`, /not text, but image\/png/],
    [`${url}/broken`, /Could not fetch.*closed/],
    [`http://me:word@${host}/`, /a name or a password/],
    [`file://${chat.folder}/a`, /not an http/],
    ['the docs', /not an http/],
  ]) {
    expect(await chat.call('fetch_url', { url: address })).toMatchObject({
      status: 'failed',
      output: expect.stringMatching(output),
    });
  }
});

test('a huge page is cut after unpacking, and read in pages', async () => {
  const body = gzipSync('€ one line\n'.repeat(2_000_000));
  const { url } = await site({ '/': [200, { 'content-encoding': 'gzip' }, body] });
  const chat = await chatIn({}, { window: 8_000 });
  const { output } = await chat.call('fetch_url', { url, offset: 100 });
  expect(output).toMatch(/^€ one line\n.*\[Lines 100 to \d+ .*first 2 MB were fetched\.\]$/s);
  expect(estimateTokens(output)).toBeLessThanOrEqual(1_200);
});

test('the middle of one endless line can be read', async () => {
  const { url } = await site({
    '/': page('application/json', `[${'0,'.repeat(30_000)}7,${'0,'.repeat(30_000)}0]`),
  });
  expect((await (await chatIn()).call('fetch_url', { url, offset: 20 })).output).toContain('7,0');
});

test('a server that never finishes is given up on', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const { url } = await site({
    '/': (response) => response.write('a', () => vi.advanceTimersByTime(30_000)),
  });
  expect((await (await chatIn()).call('fetch_url', { url })).output).toMatch(/did not finish .* 30 seconds/);
});

test('a page of endless nesting gives what comes before it', async () => {
  const { url } = await site({ '/': page('text/html', `<p>Start</p>${'<div>'.repeat(20_000)}`) });
  expect((await (await chatIn()).call('fetch_url', { url })).output).toMatch(/^Start/);
});
