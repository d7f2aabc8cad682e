import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { claudeCodeEvent } from './claude-code.ts';
import { expect, test } from './fixtures.ts';
import { memoryChanges } from './scripted-provider.ts';

const FACT = 'We deploy from the branch called harbour';
const OWN_SETTINGS = '{\n  "model": "opus"\n}\n';

test('Claude Code is connected in Settings, the open app saves its turn, and Memory off offers to disconnect', async ({
  app,
  provider,
}) => {
  const settings = () => readFileSync(join(app.home, '.claude', 'settings.json'), 'utf8');
  app.write(app.home, { '.claude/settings.json': OWN_SETTINGS, '.codex/config.toml': 'model = ' });
  const page = await app.start();
  const dialog = page.getByRole('dialog');

  await app.openSettings('Connections');
  await app.button('Connect Codex').click();
  await expect(dialog.getByRole('alert')).toContainText('not valid TOML');
  await app.button('Cancel').click();

  await app.button('Connect Claude Code').click();
  await expect(dialog).toContainText('hook --agent claude-code');
  expect(settings()).toBe(OWN_SETTINGS);
  await app.button('Connect').dblclick();
  await expect(page.getByText('Not heard from yet')).toBeVisible();

  provider.extraction.reply(memoryChanges({ action: 'add', type: 'project', content: FACT, quote: FACT }));
  claudeCodeEvent(app, 'UserPromptSubmit', { prompt: `${FACT}. Fix the login page.` });
  claudeCodeEvent(app, 'Stop', { last_assistant_message: 'Done.' });
  await expect(page.getByText('Last heard from')).toBeVisible();
  await page.getByRole('button', { name: 'Memories' }).click();
  await expect(page.getByText('said to Claude Code')).toBeVisible();

  await app.button('Settings').click();
  await page.getByRole('switch', { name: 'Memory', exact: true }).click();
  await expect(page.getByText('Claude Code is still connected')).toBeVisible();
  await app.button('Disconnect…').click();
  await app.button('Disconnect').click();
  await expect(dialog).toBeHidden();
  await app.openSettings('Connections');
  await expect(app.button('Connect Claude Code')).toBeVisible();
  expect(settings()).toBe(OWN_SETTINGS);
});
