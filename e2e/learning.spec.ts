import { existsSync } from 'node:fs';
import { commitAll } from '../main/platform/testing/folders.ts';
import { letAgentRead, writeAndCorrect } from './corrections.ts';
import { expect, test } from './fixtures.ts';

const RULE = 'Prefer `log.audit` over `logging`';

test('two hand corrections, over a restart, become a rule once it is accepted', async ({ app, provider }) => {
  commitAll(app.folder);
  await app.start();
  await app.setSwitch('Learning', true);
  await writeAndCorrect(app, provider, 'refund.py');
  await letAgentRead(app, provider, 'refund.py');
  await writeAndCorrect(app, provider, 'charge.py');

  const page = await app.restart();
  await letAgentRead(app, provider, 'charge.py');
  await app.say('Anything to add?');
  expect(provider.chat.last().system).not.toContain('log.audit');

  await app.button('Learning').click();
  const candidate = page.getByRole('listitem').filter({ hasText: 'Prefer log.audit over logging' });
  await expect(candidate).toContainText('refund.py');
  await expect(candidate).toContainText('charge.py');
  await candidate.getByRole('button', { name: 'Accept' }).click();
  await expect(candidate.getByRole('button', { name: 'Delete' })).toBeVisible();
  await app.newChat();
  await app.say('Write the invoice module');
  expect(provider.chat.last().system).toContain(RULE);

  await app.button('Settings').click();
  await page.getByRole('switch', { name: 'Learning', exact: true }).click();
  await app.button('Delete the files').click();
  await expect(page.getByText('The files are deleted.')).toBeVisible();
  await app.newChat();
  await app.say('And the receipt module');
  expect(provider.chat.last().system).not.toContain('log.audit');
  expect(existsSync((await app.location()).learningDir)).toBe(false);
});

test('the page follows a hand edit of rules.md', async ({ app }) => {
  const page = await app.start();
  await app.setSwitch('Learning', true);
  await app.button('Learning').click();
  await expect(page.getByText('Nothing learned yet')).toBeVisible();
  app.write((await app.location()).learningDir, { 'rules.md': '- Keep handlers thin\n' });
  await expect(page.getByText('Keep handlers thin')).toBeVisible();
});
