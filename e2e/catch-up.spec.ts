import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  claudeRecord,
  codexMessage,
  codexMeta,
  day,
  jsonl,
} from '../main/other-agents/testing/transcripts.ts';
import { expect, test } from './fixtures.ts';
import { inspect } from './inspect.ts';
import { memoryChanges } from './scripted-provider.ts';

const [FIRST, SECOND] = ['We deploy from the branch called harbour', 'Prices are stored in cents'];
const found = (fact: string) => memoryChanges({ action: 'add', type: 'project', content: fact, quote: fact });

test('earlier chats are offered, read through a Stop and a crash, and accepted together', async ({
  app,
  provider,
}) => {
  const chores = Array.from({ length: 38 }, (_, index) => `Fix bug number ${index}`);
  app.write(app.home, {
    '.claude/projects/shop/one.jsonl': `${jsonl(...[FIRST, ...chores].map((text) => claudeRecord(app.folder, text)))}{"type":`,
    '.codex/sessions/2025/01/02/rollout-1.jsonl': jsonl(codexMeta(app.folder), codexMessage(SECOND, day(2))),
  });
  Object.assign(app.env, provider.env);
  await app.start();
  await inspect(app, 'catch-up-offer', 'Found 40 messages');
  await expect(app.page.getByText(/Claude Code and Codex .* tokens go to scripted/)).toBeVisible();
  expect(provider.extraction.requests).toEqual([]);
  expect(existsSync(join(app.home, '.zcode'))).toBe(false);

  provider.extraction.reply(found(FIRST));
  const stopped = provider.extraction.hold(found(SECOND));
  await app.button('Catch up').dblclick();
  await stopped.arrived;
  await inspect(app, 'catch-up-running', 'Read 20 of 40 messages');
  await app.button('Stop').click();
  const crashed = provider.extraction.hold(found(SECOND));
  await app.button('Resume').click();
  await crashed.arrived;
  await app.crash();

  const page = await app.start();
  provider.extraction.reply(found(SECOND));
  await expect(page.getByText('Found 20 messages')).toBeVisible();
  await app.button('Catch up').click();
  await expect(page.getByText('Read 20 messages, and made 1 proposal.')).toBeVisible();
  expect(provider.extraction.requests.filter(({ text }) => text.includes('Fix bug number 0'))).toHaveLength(
    1,
  );
  expect(await app.factsText()).toBe('');

  await app.button('Review').click();
  await inspect(app, 'catch-up-proposals', 'Said to Codex once, on 2025-01-0');
  await app.button('Accept all').click();
  await page.getByRole('tab', { name: 'Facts' }).click();
  await expect(page.getByText('said to Claude Code')).toBeVisible();
  await expect(page.getByText('said to Codex')).toBeVisible();
  await app.button('More').click();
  await page.getByRole('menuitem', { name: 'Catch up…' }).click();
  await inspect(app, 'catch-up-dialog', 'Read 20 messages');
});

test('the first screen leads to the switches, the agents and imports, and can be hidden and found again', async ({
  app,
}) => {
  let page = await app.start();
  await page.getByRole('checkbox', { name: 'Learning' }).check();
  await expect.poll(async () => (await app.request('app.state', {})).settings.learning).toBe(true);
  await expect(page.getByRole('checkbox', { name: 'Recall by meaning' })).not.toBeChecked();
  await app.button('Codex…').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Connect' }).click();
  await expect(page.getByText("trust Tacit's hooks")).toHaveCount(1);
  await expect(page.getByText('Codex is connected')).toBeVisible();

  await app.button('Hide first steps').click();
  await inspect(app, 'first-steps-hidden', 'What shall we do');
  page = await app.restart();
  await app.button('Show first steps').click();
  await app.button('Import…').click();
  await expect(page.getByRole('dialog', { name: 'Import' })).toBeVisible();
});
