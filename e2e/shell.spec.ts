import { spawnSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { expect, test } from './fixtures.ts';

test('the page is confined: no Node, no network, no navigation, no new window', async ({ app, provider }) => {
  const page = await app.start();
  const outcome = await page.evaluate(async (url) => {
    const fetched = await fetch(`${url}/models`, { mode: 'no-cors' }).then(
      () => true,
      () => false,
    );
    const notifications = await Notification.requestPermission();
    return { node: typeof require, fetched, opened: window.open(url) !== null, notifications };
  }, provider.baseUrl);
  expect(outcome).toEqual({ node: 'undefined', fetched: false, opened: false, notifications: 'denied' });

  const refused = await app.electron.evaluate(({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    void webContents.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    return new Promise((resolve) =>
      webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)),
    );
  }, provider.baseUrl);
  expect(refused).toBe(true);
});

test('a request with a wrong payload or an unknown name gets a coded error', async ({ app }) => {
  const page = await app.start();
  const replies = await page.evaluate(() =>
    Promise.all([
      window.tacit.request('app.openLink', { url: 'mailto:someone@example.com' }),
      window.tacit.request('chat.send', { chatId: 7 }),
      window.tacit.request('constructor', {}),
    ]),
  );
  expect(replies).toMatchObject(Array(3).fill({ ok: false, code: 'invalid-argument' }));
});

test('a second instance hands its folder to the first', async ({ app }) => {
  await app.start();
  mkdirSync(app.path('blog'));
  const { electron, args } = app.command(app.path('blog'));
  expect(spawnSync(electron, args, { env: app.env, timeout: 60_000 }).status).toBe(0);

  await expect
    .poll(async () => (await app.request('app.state', {})).projects.map(({ name }) => name))
    .toEqual(['blog', 'shop']);
});

test('starting again while the last run still waits for extraction gives a window', async ({
  app,
  provider,
}) => {
  app.saveSettings({ memory: true });
  const page = await app.start();
  const held = provider.extraction.hold('{}');
  await app.say('by the way, the dev port is 4100');
  await held.arrived;
  const leaving = app.electron.close();
  await page.waitForEvent('close');

  await app.start();
  await expect(app.page.getByRole('article', { name: 'You' })).toContainText('4100');
  await leaving;
});

test('an error that nothing caught in the main process becomes an alert, and the app goes on', async ({
  app,
}) => {
  const page = await app.start();
  await app.electron.evaluate(() => {
    setTimeout(() => {
      throw new Error('A stray throw');
    });
    void Promise.reject(new Error('A stray rejection'));
  });

  await expect(page.getByText(/A stray (throw|rejection)/)).toHaveCount(2);
  await app.say('hello');
});

test('the window comes back at its size', async ({ app }) => {
  await app.start();
  const size = () => app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getSize());
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(900, 640));
  await expect.poll(size).toEqual([900, 640]);
  await app.restart();

  expect(await size()).toEqual([900, 640]);
});

test('after the renderer crashes, the chat and its running reply are still there', async ({
  app,
  provider,
}) => {
  await app.start();
  const held = provider.chat.hold('An answer that outlives the page.');
  await app.send('A question');
  await held.arrived;
  await app.electron.evaluate(({ BrowserWindow }) => {
    process.kill(BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(), 'SIGKILL');
  });
  held.release();

  // Playwright gives up on a page that has crashed, so the new one is read through the main process.
  const text = () =>
    app.electron.evaluate(({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      // A script that is sent to the dying page never settles.
      const unanswered = new Promise((resolve) => setTimeout(resolve, 2_000, ''));
      return Promise.race([
        webContents.executeJavaScript('document.body.innerText').catch(() => ''),
        unanswered,
      ]);
    });
  await expect.poll(text).toContain('The window crashed');
  await expect.poll(text).toContain('An answer that outlives the page.');
});
