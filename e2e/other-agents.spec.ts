import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { memoryChanges } from './scripted-provider.ts';

const FACT = 'We deploy from the branch called harbour';
const OWN_SETTINGS = '{\n  "model": "opus"\n}\n';

test('Claude Code is connected in Settings, the open app saves its turn, and Memory off offers to disconnect', async ({
  app,
  provider,
}) => {
  const settings = () => readFileSync(join(app.home, '.claude', 'settings.json'), 'utf8');
  const hookEnv = { HOME: app.home, USERPROFILE: app.home, PATH: app.env.PATH };
  function hook(event: string, fields: object) {
    const input = JSON.stringify({ hook_event_name: event, session_id: 'one', cwd: app.folder, ...fields });
    execFileSync(JSON.parse(settings()).hooks[event][0].hooks[0].command, {
      input,
      env: hookEnv,
      shell: true,
    });
  }
  app.write(app.home, { '.claude/settings.json': OWN_SETTINGS, '.codex/config.toml': 'model = ' });
  const page = await app.start();
  const dialog = page.getByRole('dialog');

  await app.button('Settings').click();
  await app.button('Connect Codex').click();
  await expect(dialog.getByRole('alert')).toContainText('not valid TOML');
  await app.button('Cancel').click();

  await app.button('Connect Claude Code').click();
  await expect(dialog).toContainText('hook --agent claude-code');
  expect(settings()).toBe(OWN_SETTINGS);
  await app.button('Connect').dblclick();
  await expect(page.getByText('Not heard from yet')).toBeVisible();

  provider.extraction.reply(memoryChanges({ action: 'add', type: 'project', content: FACT, quote: FACT }));
  hook('UserPromptSubmit', { prompt: `${FACT}. Fix the login page.` });
  hook('Stop', { last_assistant_message: 'Done.' });
  await expect(page.getByText('Last heard from')).toBeVisible();
  await page.getByRole('button', { name: 'Memories' }).click();
  await expect(page.getByText('said to Claude Code')).toBeVisible();

  await app.button('Settings').click();
  await page.getByRole('switch', { name: 'Memory', exact: true }).click();
  await expect(page.getByText('Claude Code is still connected')).toBeVisible();
  await app.button('Disconnect…').click();
  await app.button('Disconnect').click();
  await expect(app.button('Connect Claude Code')).toBeVisible();
  expect(settings()).toBe(OWN_SETTINGS);
});
