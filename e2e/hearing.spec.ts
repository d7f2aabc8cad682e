import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { localDay } from '../main/platform/clock.ts';
import { expect, test } from './fixtures.ts';
import { callTool, memoryChanges } from './scripted-provider.ts';

const saves = (content: string) =>
  memoryChanges({ action: 'add', type: 'feedback', content, quote: content });

function backdateChats(dataDir: string, to: Date) {
  for (const name of readdirSync(join(dataDir, 'projects'), { recursive: true, encoding: 'utf8' })) {
    if (!/items\.jsonl$|chat\.json$/.test(name)) continue;
    const file = join(dataDir, 'projects', name);
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replace(/(?<="(?:at|updatedAt)":")[^"]+/g, to.toISOString()),
    );
  }
}

test('a denial becomes a rule, and a chat of the week before answers a question', async ({
  app,
  provider,
}) => {
  const lastWeek = new Date(Date.now() - 7 * 86_400_000);
  await test.step('a week ago, a decision is made in passing', async () => {
    await app.start();
    await app.setSwitch('Memory', true);
    provider.chat.reply('RabbitMQ, because operations already runs it.');
    await app.say('Which queue should the mailer use?');
    await app.quit();
    backdateChats(app.dataDir, lastWeek);
    await app.start();
  });

  await test.step('a command is denied with a reason', async () => {
    await app.newChat();
    provider.chat.reply(callTool('run_command', { command: 'pip install pika' }), 'I will use uv.');
    provider.extraction.about('never use pip').reply(saves('never use pip here, we use uv'));
    await app.send('Add the client library');
    await app.page.getByLabel('Reason for denying').fill('never use pip here, we use uv');
    await app.button('Deny').click();
    await expect(app.receipts.last()).toContainText(/Saved.*we use uv/);
  });

  await test.step('the next chat has the rule, and finds the decision', async () => {
    await app.newChat();
    provider.chat.reply(callTool('search_chats', { query: 'mailer queue' }), 'Last week we chose RabbitMQ.');
    await app.say('What did we decide about the queue?');
    expect(provider.chat.last().system).toContain('we use uv');
    expect(provider.chat.last().latest).toMatch(new RegExp(`${localDay(lastWeek)}.*operations already`, 's'));
  });

  await test.step('its link opens the place', async () => {
    await app.page.getByRole('list', { name: 'Found in earlier chats' }).getByRole('button').click();
    await expect(app.page.getByRole('article', { name: 'Tacit' })).toContainText(
      'operations already runs it',
    );
  });

  await test.step("Search chats finds the denial's reason in a closed project, and opens it", async () => {
    const { projectId } = await app.selectedChat();
    await app.openFolder(app.path('blog'));
    await app.request('project.close', { projectId });
    await app.menu('search-chats');
    await app.page.getByRole('combobox', { name: 'Words to find' }).fill('never pip');
    await app.page.getByRole('option', { name: /closed.*we use uv/ }).click();
    await expect(app.page.getByText('I will use uv.')).toBeVisible();
  });
});

test('the words of a turn that a crash cut off are heard once, without opening its chat', async ({
  app,
  provider,
}) => {
  await app.start();
  await app.setSwitch('Memory', true);
  const held = provider.chat.hold('Working');
  await app.send('Fix the total. We always keep prices in cents');
  await held.arrived;
  await app.newChat();
  await app.crash();

  provider.extraction.always(saves('We always keep prices in cents'));
  await app.start();
  await expect.poll(() => provider.extraction.requests.length).toBe(1);
  await app.restart();
  await app.page.getByRole('link', { name: /Fix the total/ }).click();
  await expect(app.receipts.last()).toContainText(/Saved.*prices in cents/);
  expect(provider.extraction.requests).toHaveLength(1);
});
