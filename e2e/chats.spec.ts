import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { everythingIn } from '../main/platform/testing/folders.ts';
import { expect, test } from './fixtures.ts';
import { startProvider } from './scripted-provider.ts';

test('a reply streams, can be stopped, and goes on at Retry', async ({ app, provider }) => {
  const page = await app.start();
  provider.chat.hold('The first half and the second', { after: 'The first half' });
  await app.send('Explain the cart');
  await expect(page.getByText('The first half')).toBeVisible();
  await app.button('Stop').click();
  await app.idle();
  await expect(page.getByText('The first half')).toBeVisible();

  provider.chat.reply('The whole answer.');
  await app.button('Retry').click();
  await expect(page.getByText('The whole answer.')).toBeVisible();
});

test('a dropped stream and a dead server lose nothing, and say what happened', async ({ app, provider }) => {
  const page = await app.start();
  provider.chat.reply({ text: 'What came before the break', drop: 'cut' });
  await app.say('First question');
  await expect(page.getByText('What came before the break')).toBeVisible();
  await expect(app.button('Retry')).toBeVisible();

  await provider.close();
  await app.say('Second question');
  await expect(page.getByRole('alert').last()).toContainText(new URL(provider.baseUrl).host);
  await expect(page.getByRole('article', { name: 'You' }).last()).toHaveText('Second question');
});

test('a crash in mid-reply keeps the message and what was received', async ({ app, provider }) => {
  await app.start();
  provider.chat.hold('Half of it, then more', { after: 'Half of it' });
  await app.send('Explain the cart');
  await expect.poll(() => everythingIn(join(app.dataDir, 'projects'))).toContain('Half of it');
  await app.crash();

  const page = await app.start({ folder: null });
  await expect(page.getByText('Half of it')).toBeVisible();
  await app.button('Retry').click();
  await expect(page.getByText('OK.', { exact: true })).toBeVisible();
});

test('chats are renamed, searched, exported and deleted, across a restart', async ({ app, provider }) => {
  await app.start();
  provider.chat.reply('It lives in the walrus module.');
  await app.say('Where is the router?');
  await app.request('chat.rename', { chatId: (await app.selectedChat()).id, title: 'Routing' });
  await app.newChat();
  await app.say('Something else');
  const page = await app.restart({ folder: null });

  await app.menu('search-chats');
  await page.getByRole('dialog').locator('input').fill('walrus');
  await page.getByRole('option', { name: /Routing/ }).click();
  await expect(page.getByRole('article', { name: 'Tacit' })).toContainText('walrus module');

  const file = app.path('routing.md');
  await app.answerDialogs(file);
  await app.menu('export-chat');
  await expect
    .poll(() => existsSync(file) && readFileSync(file, 'utf8'))
    .toMatch(/^# Routing.*router.*walrus/s);

  await app.request('chat.delete', { chatId: (await app.selectedChat()).id });
  await expect(page.getByRole('link', { name: /Routing/ })).toHaveCount(0);
  expect(everythingIn(join(app.dataDir, 'projects'))).not.toContain('walrus');
});

test('a profile is tested and saved, and its key stays with its server', async ({ app }) => {
  const [provider, other] = await Promise.all([startProvider({ key: 'right-key' }), startProvider()]);
  const page = await app.start();
  await app.fillProfile({ ...provider, key: 'wrong-key' });
  await app.button('Test').click();
  await expect(page.getByRole('alert')).toContainText(/key/i);
  await expect(page.getByRole('alert')).not.toContainText('wrong-key');

  await page.getByLabel('API key').fill('right-key');
  await page.getByRole('radio', { name: /in a file/ }).check();
  await app.button('Save').click();
  await expect(page.getByText('In use')).toBeVisible();
  await app.restart();
  await app.say('hello');
  expect(provider.chat.requests).toHaveLength(1);
  expect(statSync(join(app.dataDir, 'keys.json')).mode & 0o077).toBe(0);

  const state = await app.request('app.state', {});
  expect(JSON.stringify(state)).not.toContain('right-key');
  const profile = { ...state.settings.profiles[0], baseUrl: other.baseUrl };
  await app.request('profile.save', { profile, keyStorage: 'file' });
  await app.say('hello again');
  expect(JSON.stringify(other.chat.last().headers)).not.toContain('right-key');
  await Promise.all([provider.close(), other.close()]);
});

test('usage counts chat and memory apart', async ({ app, provider }) => {
  app.saveSettings({ memory: true });
  const page = await app.start();
  provider.chat.reply({ text: 'Noted.', usage: { prompt_tokens: 700, completion_tokens: 11 } });
  await app.say('The checkout redesign is due in March');
  await expect.poll(() => app.request('usage.rows', {})).toHaveLength(2);
  await expect(app.receipts).toHaveCount(0);
  await app.button('Usage Stats').click();

  await expect(page.getByRole('table')).toContainText('700');
  expect(await app.request('usage.rows', {})).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        purpose: 'chat',
        project: 'shop',
        model: 'scripted',
        input: 700,
        output: 11,
      }),
      expect.objectContaining({ purpose: 'memory', input: 100, output: 20 }),
    ]),
  );
});

test('a damaged settings file and a damaged chat lose nothing else, and say so', async ({
  app,
  provider,
}) => {
  app.saveSettings({ memory: true });
  await app.start();
  provider.chat.reply('The reply that survives.');
  await app.say('remember that we deploy from staging');
  await app.say('A question');
  const { id, projectId } = await app.selectedChat();
  await app.quit();
  writeFileSync(join(app.dataDir, 'settings.json'), '{"memory": tr');
  writeFileSync(join(app.dataDir, 'projects', projectId, id, 'items.jsonl'), '\0\0garbage', { flag: 'a' });

  const page = await app.start();
  await expect(page.getByText('settings.json was damaged')).toBeVisible();
  await expect(page.getByText(/Part of the chat .* was damaged/)).toBeVisible();
  await expect(page.getByText('The reply that survives.')).toBeVisible();
  expect(await app.factsText()).toContain('staging');
});
