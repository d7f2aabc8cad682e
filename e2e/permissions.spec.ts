import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { callTool } from './scripted-provider.ts';

const run = (command: string) => callTool('run_command', { command });
const plan = (...statuses: string[]) =>
  callTool('update_plan', {
    steps: ['Look at the folder', 'Make the folders', 'Check the result'].map((step, at) => ({
      step,
      status: statuses[at],
    })),
  });

test('a plan is ticked off, and an edited prefix spares the next question', async ({ app, provider }) => {
  const page = await app.start();
  provider.chat.reply(
    plan('in_progress'),
    run('ls -la'),
    plan('completed', 'in_progress'),
    run('mkdir one && ls'),
    run('mkdir two'),
    plan('completed', 'completed', 'completed'),
    'Both are there.',
  );
  await app.send('Make the folders');

  const prefix = page.getByRole('textbox', { name: 'Command prefix' });
  const ticks = page.getByRole('list', { name: 'Plan' }).getByRole('img', { name: 'Done' });
  await expect(prefix).toHaveValue('mkdir one');
  await expect(ticks).toHaveCount(1);
  await prefix.fill('bash');
  await app.button('Always for this project').click();
  await expect(app.approval.getByRole('alert')).toContainText('is not how this command starts');
  await prefix.fill('mkdir');
  await app.button('Always for this project').dblclick();

  await expect(page.getByText('Both are there.')).toBeVisible();
  await expect(ticks).toHaveCount(3);
  expect(existsSync(join(app.folder, 'two'))).toBe(true);
});

test('a typed reason outlasts a look at another chat, and Read-only withdraws a question', async ({
  app,
  provider,
}) => {
  const page = await app.start();
  const mode = page.getByRole('combobox', { name: 'Approval mode' });
  provider.chat.reply(run('touch first'), run('touch second'), 'I stopped.');
  await app.send('Touch the files');
  await page.getByLabel('Reason for denying').fill('Use the generator');
  await app.newChat();
  await page.getByRole('link', { name: /Touch the files/ }).click();
  await app.button('Deny').click();
  await expect(page.locator('summary', { hasText: 'touch first' })).toContainText('Use the generator');

  await expect(app.approval).toContainText('touch second');
  await mode.selectOption('Read-only');
  await expect(page.getByText('I stopped.')).toBeVisible();
  expect(existsSync(join(app.folder, 'second'))).toBe(false);

  await mode.selectOption('Auto');
  await expect(page.getByText(/Auto runs commands/)).toBeVisible();
  provider.chat.reply(run('touch third'));
  await app.say('Go on');
  expect(existsSync(join(app.folder, 'third'))).toBe(true);
});

test('a page comes through the system’s proxy, and a redirect to another host asks first', async ({
  app,
  provider,
}) => {
  const proxied: string[] = [];
  const proxy = createServer(({ url = '' }, response) => {
    proxied.push(url);
    if (url.endsWith('/old')) response.writeHead(302, { location: `http://localhost:${port}/new` }).end();
    else if (url.endsWith('/endless')) response.writeHead(200).write('word '.repeat(1_000));
    else response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Moved here</h1>');
  }).listen(0, '127.0.0.1');
  await once(proxy, 'listening');
  const { port } = proxy.address() as AddressInfo;
  const site = `http://127.0.0.1:${port}`;
  await app.start();
  // Loopback goes direct unless it is named, which the model's server still does.
  const rules = { proxyRules: site, proxyBypassRules: `<-loopback>,${new URL(provider.baseUrl).host}` };
  await app.electron.evaluate(({ session }, rules) => session.defaultSession.setProxy(rules), rules);

  provider.chat.reply(
    callTool('fetch_url', { url: `${site}/old` }),
    callTool('fetch_url', { url: `${site}/endless` }),
  );
  await app.send('Read the pages');
  await app.button('Always for this project').click();
  await expect(app.approval).toContainText('redirected from');
  expect(proxied).toEqual([`${site}/old`]);
  await app.button('Allow').click();
  await expect.poll(() => proxied.length).toBe(3);
  expect(provider.chat.last().latest).toMatch(/\nMoved here$/);
  await app.button('Stop').click();
  await app.idle();
  proxy.close().closeAllConnections();
});
