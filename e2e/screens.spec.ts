// Every screen, light and dark, small and large.
import { once } from 'node:events';
import { renameSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Locator } from 'playwright/test';
import { localDay } from '../main/platform/clock.ts';
import type { App } from './app.ts';
import { expect, test } from './fixtures.ts';
import { inspect } from './inspect.ts';
import { callTool, httpError, memoryChanges } from './scripted-provider.ts';

const tab = (app: App, name: string) => app.page.getByRole('tab', { name });
const menuItem = (app: App, name: string) => app.page.getByRole('menuitem', { name });

test('a first run leads from an empty window to a remembered fact', async ({ app }) => {
  const page = await app.start({ folder: null });
  await inspect(app, 'welcome', 'Welcome to Tacit');
  await app.button('Memories').click();
  await inspect(app, 'no-project', 'No project is open');
  await app.answerDialogs(app.folder);
  await app.button('Open a folder…').click();
  await inspect(app, 'first-steps', 'Tell it once');
  await expect(page.getByText('Catch up on earlier chats')).toBeHidden();

  for (const [name, sign] of [
    ['General', 'What Tacit remembers'],
    ['Models', 'Connect a model'],
    ['Connections', 'Not connected'],
  ] as const) {
    await app.openSettings(name);
    await inspect(app, `empty-${name}`, sign);
  }
  await app.button('Connect Claude Code').click();
  await inspect(app, 'connect', 'This turns Memory on');
  await app.button('Cancel').click();
  await app.button('Add a server').click();
  await inspect(app, 'mcp-form', page.getByLabel('Command or URL'));
  await app.button('Cancel').click();

  for (const [button, sign] of [
    ['Memories', 'Memory is off'],
    ['Learning', 'Learning is off'],
    ['Usage Stats', 'No tokens used yet'],
  ] as const) {
    await app.button(button).click();
    await inspect(app, `empty-${button}`, sign);
  }

  await app.newChat();
  await app.button('Turn on').click();
  await app.button('Try it').click();
  await page.keyboard.type('we deploy from the staging branch');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('article', { name: 'Receipt' })).toContainText(/Saved.*staging branch/);
  expect(await app.factsText()).toContain('staging branch');

  await app.idle();
  await app.say('remember that we deploy docs from the gh-pages branch');
  await app.say('which branch do we deploy from?');
  await inspect(app, 'no-model', "this is not a model's answer");
  await app.say('what do you remember about this project?');
  await app.say('forget the deploy branch');
  await inspect(app, 'forget-which', 'Which should be forgotten?');
  await app.say('forget everything');
  await app.button('Memory on').click();
  await app.say('remember that the dev port is 4100');
  await inspect(app, 'paused', app.button('Resume and save'));
});

test('a chat at work', async ({ app, provider }) => {
  app.saveSettings({ memory: true });
  app.write(app.folder, { 'src/cart.ts': 'export const total = (a: number, b: number) => a - b;\n' });
  const page = await app.start();
  await app.say('remember that we deploy from the staging branch');

  provider.chat.reply(
    {
      ...callTool('read_file', { path: 'src/cart.ts' }),
      reasoning: 'The total is wrong, so I read the cart.',
    },
    {
      ...callTool('edit_file', { path: 'src/cart.ts', old_text: 'a - b', new_text: 'a + b' }),
      text: 'It subtracts where it should add.',
    },
    callTool('run_command', { command: 'node --version' }),
    [
      '## Fixed\n\n`total` now **adds**. See [the guide](https://example.com/guide).',
      '```ts\n// Prices are in cents.\nexport function total(a: number, b = 0): string {\n  return "€" + (a + b);\n}\n```',
      '| Test | Result |\n|---|--:|\n| cart | passed |\n\n- [x] Fix the total\n- [ ] Deploy\n\n> Then ship it.',
    ].join('\n\n'),
  );
  const quote = 'we keep prices in cents';
  provider.extraction.about(quote).reply(
    memoryChanges({
      action: 'add',
      type: 'project',
      title: 'Prices',
      content: 'We keep prices in cents.',
      quote,
    }),
  );
  await app.send(`The cart total is wrong, please fix it. Note that ${quote}.`);
  await inspect(app, 'approve-edit', 'Make this edit?');
  await app.button('Allow').click();
  await inspect(app, 'approve-command', 'Run this command?');
  await app.button('Always for this project').click();
  await expect(page.locator('.hljs-keyword').first()).toBeVisible();
  await inspect(app, 'reply', 'We keep prices in cents.');

  for (const line of ['Given 1 memory', 'Reasoning', 'Edit', 'Run']) {
    await page.locator('summary', { hasText: line }).click();
  }
  await inspect(app, 'unfolded', 'The total is wrong, so I read the cart.');

  provider.chat.reply({ status: 401, body: { error: { message: 'Incorrect API key' } } });
  await app.say('and the tax?');
  await app.composer.fill('/');
  await inspect(app, 'failure', app.button('Retry'));

  await app.menu('search-chats');
  await page.keyboard.type('total');
  await inspect(app, 'search', page.getByRole('listbox', { name: 'Matches' }));
  await page.keyboard.press('Escape');

  await page.getByRole('navigation').getByRole('button', { name: 'Chat actions' }).click();
  await menuItem(app, 'Delete').click();
  await inspect(app, 'delete-chat', 'Delete this chat?');
  await app.button('Delete').click();
  await expect(page.getByRole('navigation').getByRole('link')).toHaveText(['Untitled chat']);
});

test('the Memories page', async ({ app }) => {
  app.saveSettings({ memory: true, saveMode: 'ask-first' });
  app.write((await app.location()).memoryDir, {
    'seed.md': 'Seed the database with scripts/seed.sh before the tests.',
    'lint.md': 'Run the linter before every commit.',
    'lint-again.md': 'Always run the linter before every commit.',
    'broken.md': new Uint8Array([0, 159, 146, 150, 0]),
  });
  app.write(app.dir, {
    'notes.md': '- The API is versioned by date\n- Run the linter before every commit.\n',
  });
  const page = await app.start();
  await app.say('remember that we deploy from the staging branch');
  await app.say('in all my projects, remember that I prefer short answers');
  await app.say('From now on, always write commit messages in English.');
  await inspect(app, 'proposal', app.button('Accept'));

  await app.button('Memories').click();
  await page.getByRole('option', { name: 'staging branch' }).click();
  await app.button('Edit').click();
  await page.getByRole('textbox', { name: 'Fact' }).fill('We deploy from the release branch.');
  await inspect(app, 'edit', 'Edit the memory');
  await app.button('Save').click();
  await inspect(app, 'detail', app.button('Restore'));
  await app.button('More for this fact').click();
  await inspect(app, 'menu', menuItem(app, 'Move to AGENTS.md'));
  await menuItem(app, 'Move to AGENTS.md').click();
  await inspect(app, 'share', page.locator('.diff'));
  await app.button('Cancel').click();
  await app.button('Add a guard…').click();
  await inspect(app, 'guard-editor', page.getByLabel('Added text'));
  await app.button('Cancel').click();
  await app.button('Close the details').click();
  await page.getByRole('option', { name: 'seed.sh' }).click({ modifiers: ['ControlOrMeta'] });
  await inspect(app, 'selection', '1 selected');

  for (const [name, sign] of [
    ['Review', 'Waiting for approval'],
    ['History', 'Recent changes'],
    ['What the model sees', 'The exact text'],
  ] as const) {
    await tab(app, name).click();
    await inspect(app, name, sign);
  }

  for (const name of ['Export', 'Reset']) {
    await app.button('More').click();
    await menuItem(app, name).click();
    await inspect(app, name, page.getByRole('dialog', { name }));
    await app.button('Cancel').click();
  }

  await app.button('More').click();
  await menuItem(app, 'Import').click();
  await app.answerDialogs(app.path('notes.md'));
  await app.button('Choose a file…').click();
  await inspect(app, 'import', 'The API is versioned by date');
});

test('Learning, Usage Stats and Settings', async ({ app, provider }) => {
  app.saveSettings({ memory: true, learning: true });
  const requests = Array.from({ length: 40 }, (_, index) => ({
    day: localDay(new Date(Date.now() - Math.floor(index / 2) * 86_400_000)),
    model: index % 3 ? 'glm-5' : 'qwen3-coder',
    project: index % 5 ? 'shop' : 'billing',
    purpose: index % 2 ? 'memory' : 'chat',
    usage:
      index === 6
        ? undefined
        : { input: (index % 2 ? 900 : 7_000) * (1 + (index % 7)), output: 800, cached: 0, reasoning: 0 },
  }));
  app.write(app.dataDir, { 'usage.jsonl': requests.map((line) => JSON.stringify(line)).join('\n') });
  app.write((await app.location()).learningDir, { 'rules.md': '- Prefer `log.audit` over `logging`\n' });
  app.write(app.folder, { 'package.json': JSON.stringify({ scripts: { test: 'node -e 0' } }) });
  const page = await app.start();

  await app.say('remember that we deploy from the staging branch');
  const runTests = callTool('run_command', { command: 'npm test' });
  provider.chat.reply(runTests, runTests, runTests, 'Green.');
  await app.send('run the tests three times');
  await app.button('Always for this project').click();
  await expect(page.getByText('Green.')).toBeVisible();
  await inspect(app, 'new-candidate', app.button('Learning').locator('.badge'));
  await app.button('Learning').click();
  await inspect(app, 'learning', app.button('Accept'));
  await app.button('Accept').click();
  await expect(app.button('Delete')).toHaveCount(2);

  await app.button('Usage Stats').click();
  await inspect(app, 'usage', 'unknown, not zero');
  await page.getByRole('combobox', { name: 'Group' }).selectOption('By model');
  await inspect(app, 'usage-by-model', page.getByRole('rowheader', { name: 'glm-5' }));

  await app.button('Settings').click();
  await inspect(app, 'general', 'stored only on this machine');
  await expect(page.getByLabel('Retire after')).toHaveValue('30');
  await page.getByRole('switch', { name: 'Learning' }).click();
  await expect(page.getByLabel('Retire after')).toBeHidden();
  await app.button('Revoke').scrollIntoViewIfNeeded();
  await inspect(app, 'general-learning-off', app.button('Delete the files'));
  await app.button('Revoke').click();
  await expect(app.button('Revoke')).toHaveCount(0);
  await page.getByRole('textbox', { name: 'Instructions' }).fill('Answer briefly.');

  await tab(app, 'Models').click();
  await page.getByLabel('Provider').selectOption('Other server');
  await page.getByLabel('Base URL').fill(provider.baseUrl);
  await page.getByLabel('API key').fill('scripted-key');
  await app.button('List').click();
  await expect(page.getByRole('combobox', { name: 'Model', exact: true })).toHaveValue(provider.model);
  await inspect(app, 'model-form', 'The server lists 1 model');
  await app.button('Save').click();
  await inspect(app, 'models', 'In use');
  expect((await app.request('app.state', {})).settings.instructions).toBe('Answer briefly.');
});

test('what can go wrong in the background, and the rarer receipts', async ({ app, provider }) => {
  const hub = createServer((_, response) => response.write('The start of a file'));
  await once(hub.listen(0, '127.0.0.1').unref(), 'listening');
  app.env.HF_ENDPOINT = `http://127.0.0.1:${(hub.address() as AddressInfo).port}`;
  app.saveSettings({ memory: true, learning: true });
  app.write(app.folder, { '.koda/memory.md': '## Notes\n- 提交信息用中文写\n' });
  app.write((await app.location()).learningDir, { 'rules.md': '- Prefer `log.audit` over `logging`\n' });
  const page = await app.start();

  const deletions = [...'abcdef'].map((id) => ({ action: 'delete', id, quote: '价格都以分为单位' }));
  provider.extraction.reply(memoryChanges(...deletions), memoryChanges());
  provider.extraction.always(httpError(401, 'Incorrect API key'));
  for (const [message, sign] of [
    ['我们的价格都以分为单位，以后请一直这样处理', 'extraction failed'],
    ['we always use postgres here, with DB_PASSWORD=hunter2-not-real', 'looked like a secret'],
    ['from now on we use pnpm for everything', 'look at this turn later'],
    ['/learn', '1 accepted rule'],
  ] as const) {
    await app.say(message);
    await expect(page.getByText(sign)).toBeVisible();
  }
  await app.say('/compact');
  await inspect(app, 'rarer-receipts', 'the model sees a summary');

  await app.button('Memories').click();
  await inspect(app, 'found-imports', 'to import (koda)');

  await app.button('Settings').click();
  const asked = once(hub, 'request');
  await page.getByRole('switch', { name: 'Recall by meaning' }).click();
  await inspect(app, 'download', page.getByRole('progressbar', { name: 'Download' }));
  await asked;
  hub.close().closeAllConnections();
  await inspect(app, 'download-failed', app.button('Try again'));
  expect((await page.getByText('Could not download').innerText()).match(/keyword/g)).toHaveLength(1);
});

test('a missing folder, and the offer to relink it', async ({ app }) => {
  app.saveSettings({ memory: true });
  app.write(app.folder, { 'README.md': '# Shop\n' });
  await app.start();
  await app.say('remember that we deploy from the staging branch');
  await app.quit();
  renameSync(app.folder, app.path('store'));
  await app.start({ folder: null });
  await inspect(app, 'missing', 'is no longer there');
  await app.answerDialogs(app.path('store'));
  await app.button('Find the folder…').click();
  await inspect(app, 'relink', app.button('Relink'));
});

test('the keyboard alone reaches settings, menus, dialogs and search', async ({ app }) => {
  const page = await app.start();
  const { keyboard } = page;
  async function tabTo(control: Locator) {
    await expect(control).toBeAttached();
    for (let presses = 0; presses < 60; presses++) {
      if (await control.evaluate((element) => element === document.activeElement)) return;
      await keyboard.press('Tab');
    }
    await expect(control).toBeFocused();
  }

  await expect(app.composer).toBeFocused();
  await keyboard.type('where is the invoice template?');
  await keyboard.press('Enter');
  await expect(page.getByRole('article', { name: 'Receipt' })).toBeVisible();

  const actions = page.getByRole('main').getByRole('button', { name: 'Chat actions' });
  await tabTo(actions);
  await keyboard.press('Enter');
  await expect(menuItem(app, 'Rename')).toBeFocused();
  await keyboard.press('ArrowUp');
  await keyboard.press('Enter');
  await expect(app.button('Cancel')).toBeFocused();
  await keyboard.press('Escape');
  await expect(actions).toBeFocused();
  await keyboard.press('Enter');
  await expect(menuItem(app, 'Rename')).toBeFocused();
  await keyboard.press('Enter');
  await keyboard.type('Billing');
  await keyboard.press('Enter');
  await expect(page.getByRole('heading', { name: 'Billing' })).toBeVisible();

  await tabTo(app.button('Settings'));
  await keyboard.press('Enter');
  await tabTo(page.getByRole('switch', { name: 'Memory' }));
  await keyboard.press('Space');
  await expect.poll(async () => (await app.request('app.state', {})).settings.memory).toBe(true);
  await tabTo(tab(app, 'General'));
  await keyboard.press('ArrowRight');
  await expect(page.getByRole('tabpanel', { name: 'Models' })).toBeVisible();

  await tabTo(app.button('Search chats'));
  await keyboard.press('Enter');
  await keyboard.type('invoice');
  await expect(page.getByRole('listbox', { name: 'Matches' }).getByRole('option')).toHaveText([/Billing/]);
  // A busy main process is slow to send the chat again, and the place must still be marked afterwards.
  await app.electron.evaluate(({ ipcMain }) => {
    const handlers = Reflect.get(ipcMain, '_invokeHandlers');
    for (const [name, handle] of handlers)
      handlers.set(name, (...args: unknown[]) =>
        new Promise((resolve) => setTimeout(resolve, 300)).then(() => handle(...args)),
      );
  });
  await keyboard.press('Enter');
  await expect(app.composer).toBeVisible();
  await app.request('app.state', {});
  await expect(page.locator('.found')).toHaveText('where is the invoice template?');
  await expect(app.composer).toBeFocused();
});
