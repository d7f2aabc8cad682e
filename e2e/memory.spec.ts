import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { commitAll, everythingIn } from '../main/platform/testing/folders.ts';
import { checkout } from './app.ts';
import { expect, test } from './fixtures.ts';
import { httpError, memoryChanges } from './scripted-provider.ts';

const cents = memoryChanges({
  action: 'add',
  type: 'project',
  title: 'Prices',
  content: 'Prices are stored in cents.',
  quote: 'prices are stored in cents',
});

test('what is told once is known in later chats of that project only', async ({ app, provider }) => {
  await test.step('memory is off by default', async () => {
    await app.start();
    await expect(app.button('Memory off')).toBeVisible();
    await app.say('remember that we use Vitest');
    await expect(app.receipts.last()).toContainText('Memory is off');
    await app.say('From now on, always use pnpm.');
    expect(provider.extraction.requests).toEqual([]);
    expect(existsSync(join(app.home, '.zcode'))).toBe(false);
  });

  await test.step('the switch applies to a new chat, where "remember" needs no model', async () => {
    await app.setSwitch('Memory', true);
    const requests = provider.requests.length;
    await app.say('remember that we deploy from the staging branch');
    await expect(app.receipts.last()).toContainText(/Saved.*staging branch.*Undo/);
    expect(provider.requests).toHaveLength(requests);
  });

  await test.step('extraction keeps what was said in passing', async () => {
    provider.extraction.about('Add a discount field').reply(cents);
    await app.say('Add a discount field. Note, prices are stored in cents');
    await expect(app.receipts.last()).toContainText(/Saved.*stored in cents/);
    const index = readFileSync(join((await app.location()).memoryDir, 'MEMORY.md'), 'utf8');
    expect(index.match(/^- \[/gm)).toHaveLength(2);
  });

  await test.step('after a restart, a new chat is given both', async () => {
    await app.restart();
    await app.newChat();
    await app.say('What should I know?');
    expect(provider.chat.last().text).toMatch(/staging branch/);
    expect(provider.chat.last().text).toMatch(/stored in cents/);
    await app.page.getByText('Given 2 memories').click();
    await expect(app.page.getByRole('article', { name: 'Tacit' })).toContainText('staging branch');
  });

  await test.step('another project is given neither', async () => {
    await app.openFolder(app.path('blog'));
    await app.say('What should I know?');
    expect(provider.chat.last().text).not.toMatch(/staging|cents/);
  });

  await test.step('a hand edit counts from the next message', async () => {
    await app.openFolder(app.folder);
    await app.editFact('staging', 'release');
    await app.say('And now?');
    expect(provider.chat.last().text).toContain('release branch');
    expect(provider.chat.last().text).not.toContain('staging');
  });

  await test.step('listing shows the disk, and forgetting erases', async () => {
    await app.say('what do you remember about this project?');
    await expect(app.receipts.last()).toContainText('release branch');
    await expect(app.receipts.last()).toContainText('stored in cents');
    await app.say('forget what I said about the deploy branch');
    await expect(app.receipts.last()).toContainText('Forgotten');
    await app.say('Anything else?');
    expect(provider.chat.last().text + everythingIn((await app.location()).dir)).not.toMatch(
      /staging|release branch/,
    );
  });
});

test('with no model, the first "remember" turns memory on and a later chat finds the fact', async ({
  app,
}) => {
  await app.start();
  await app.say('记住：金额一律用分');
  await app.button('Turn on and save').click();
  await expect(app.receipts.last()).toContainText(/Saved.*金额一律用分/);

  await app.newChat();
  await app.say('订单金额用什么单位');
  await expect(app.receipts.first()).toContainText(/No model is connected.*金额一律用分/);
  await app.button('Connect a model').first().click();
  await expect(app.page.getByRole('tab', { name: 'Models' })).toHaveAttribute('aria-selected', 'true');
});

test('a directory that ZCode wrote is used, unchanged', async ({ app, provider }) => {
  const stores = JSON.parse(readFileSync(join(checkout, 'main/memory/library/fixtures/stores.json'), 'utf8'));
  const { files, finds } = stores.cases[0];
  const { memoryDir } = await app.location();
  app.write(memoryDir, files);
  app.saveSettings({ memory: true });
  await app.start();
  await app.say('How do we ship?');
  await app.quit();

  for (const text of finds) expect(provider.chat.last().text).toContain(text);
  for (const name of Object.keys(files))
    expect(readFileSync(join(memoryDir, name), 'utf8')).toBe(files[name]);
});

test('a pause survives a restart', async ({ app, provider }) => {
  app.saveSettings({ memory: true });
  await app.start();
  await app.say('remember that we deploy from staging');
  await app.button('Memory on').click();
  await expect(app.button('Memory paused')).toBeVisible();
  await app.restart();
  await app.say('Where do we deploy from?');
  expect(provider.chat.last().text).not.toContain('staging');

  await app.button('Memory paused').click();
  await app.say('And now?');
  expect(provider.chat.last().text).toContain('staging');
});

test('an extraction outlives a 429, a crash and a start with Memory off, and saves once', async ({
  app,
  provider,
}) => {
  app.saveSettings({ memory: true });
  await app.start();
  provider.extraction.reply(httpError(429, 'Slow down'));
  const cutOff = provider.extraction.hold(cents);
  await app.say('Note, prices are stored in cents');
  await expect(app.receipts.last()).toContainText('later');
  await cutOff.arrived;
  await app.crash();

  provider.extraction.always(cents);
  app.saveSettings({ memory: false });
  await app.start();
  await app.say('hello');
  expect(provider.extraction.requests).toHaveLength(2);
  await app.quit();

  app.saveSettings({ memory: true });
  await app.start();
  await expect(app.receipts.first()).toContainText(/Saved.*stored in cents/);
  expect(Object.keys(await app.facts())).toHaveLength(1);
  expect(provider.extraction.requests).toHaveLength(3);
});

test('a file that cannot be read is named, and stops nothing', async ({ app, provider }) => {
  const { memoryDir } = await app.location();
  app.write(memoryDir, {
    'good.md': 'We deploy from staging.\n',
    'backup/MEMORY.md': '- We deploy from main.\n',
    'photo.md': new Uint8Array([0x89, 0, 0, 1, 0, 0, 2]),
  });
  app.saveSettings({ memory: true });
  await app.start();
  await app.say('hello');

  expect(provider.chat.last().text).toContain('staging');
  await expect(app.page.getByText('photo.md').first()).toBeVisible();
  await expect(app.page.getByText(/Could not read.*backup.MEMORY\.md/)).toBeVisible();
});

test('an unrelated repository at the old path inherits neither memory nor chats', async ({
  app,
  provider,
}) => {
  commitAll(app.folder);
  app.saveSettings({ memory: true });
  await app.start();
  await app.say('remember that we deploy from staging');
  await app.quit();

  const moved = app.path('moved');
  renameSync(app.folder, moved);
  app.write(app.folder, { 'other.txt': 'another project' });
  commitAll(app.folder);
  await app.start();
  expect(await app.items()).toEqual([]);
  await app.say('Where do we deploy from?');
  expect(provider.chat.last().text).not.toContain('staging');

  await app.openFolder(moved);
  await app.button(/^Relink/).click();
  await expect(app.page.getByRole('link', { name: /remember that we deploy/ })).toBeVisible();
  await app.say('Where do we deploy from?');
  expect(provider.chat.last().text).toContain('staging');
});

test('an open window follows what MCP and the command line save, and a reset on disk', async ({ app }) => {
  app.saveSettings({ memory: true });
  await app.start();
  await app.button('Memories').click();

  const cli = [join(checkout, 'dist', 'cli.js'), '--project', app.folder];
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [...cli, 'mcp'], env: app.env }),
  );
  await client.callTool({ name: 'remember', arguments: { content: 'The dev port is 4100' } });
  await client.close();
  execFileSync(process.execPath, [...cli, 'remember', 'Fonts are self-hosted'], { env: app.env });
  await expect(app.page.getByText('The dev port is 4100').first()).toBeVisible();
  await expect(app.page.getByText('Fonts are self-hosted').first()).toBeVisible();

  rmSync((await app.location()).memoryDir, { recursive: true });
  await expect(app.page.getByText('The dev port is 4100')).toHaveCount(0);
});
