import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { everythingIn } from '../main/platform/testing/folders.ts';
import { expect, test } from './fixtures.ts';
import { memoryChanges } from './scripted-provider.ts';

const keep = (quote: string) => memoryChanges({ action: 'add', type: 'project', content: quote, quote });

test('memory is read when the project opens, and forgetting all of it takes one Undo', async ({ app }) => {
  app.saveSettings({ memory: true });
  const facts = Array.from({ length: 30 }, (_, index) => [
    `port-${index}.md`,
    `Port ${4100 + index} is taken.`,
  ]);
  app.write((await app.location()).memoryDir, { ...Object.fromEntries(facts), 'broken.md': '\0\0' });
  const page = await app.start();
  await expect(page.getByText('Could not read broken.md')).toBeVisible();

  await app.say('forget everything');
  await app.button('Forget everything').click();
  await expect(app.receipts).toHaveText(/^Forgotten 30 memories\s*Undo$/);
  expect(await app.factsText()).not.toContain('is taken');
  await app.button('Undo').click();
  await expect(app.receipts).toHaveText('Brought back 30 memories');
  expect((await app.factsText()).match(/^Port \d+ is taken/gm)).toHaveLength(30);
});

test('the offer to replace goes once the model has settled it, and the history can be forgotten', async ({
  app,
  provider,
}) => {
  app.saveSettings({ memory: true });
  const { memoryDir } = await app.location();
  app.write(memoryDir, { 'deploy.md': 'We deploy from the staging branch.' });
  const page = await app.start();
  const quote = 'we deploy from the release branch';
  const held = provider.extraction.hold(memoryChanges({ action: 'delete', id: 'deploy', quote }));
  await app.say(`remember that ${quote}`);
  await expect(app.button('Replace')).toBeVisible();
  held.release();
  await expect(page.getByText('Moved to history')).toBeVisible();
  await expect(app.button('Keep both')).toHaveCount(0);

  await app.say('remember that the staging database is shared');
  rmSync(Object.keys(await app.facts()).find((file) => file.includes('database')) ?? '');
  await app.say('forget what I said about staging');
  await expect(app.receipts.last()).toContainText('We deploy from the staging branch.');
  await expect(app.receipts.last()).toContainText('database is shared');
  await app.button('Forget all of these').click();
  await expect.poll(() => everythingIn(memoryDir)).not.toContain('staging');
});

test('a chat that cannot be read does not stop the extraction queue', async ({ app, provider }) => {
  app.saveSettings({ memory: true });
  await app.start();
  const held = provider.extraction.hold('{}');
  await app.say('by the way, the dev port is 4100');
  await held.arrived;
  const { id, projectId } = await app.selectedChat();
  await app.newChat();
  await app.crash();
  const items = join(app.dataDir, 'projects', projectId, id, 'items.jsonl');
  rmSync(items);
  mkdirSync(items);

  provider.extraction.reply(keep('the dev port is 4100'), keep('we keep prices in cents'));
  const page = await app.start();
  await expect(page.getByText('items.jsonl')).toBeVisible();
  await app.say('also, we keep prices in cents');
  await expect(app.receipts).toContainText('prices in cents');
});
