import { renameSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from './app.ts';
import { expect, test } from './fixtures.ts';

async function openReview(app: App) {
  await app.button('Memories').click();
  await app.page.getByRole('tab', { name: 'Review' }).click();
}

test('Keep both and Still true empty Review, and its count in the sidebar, for good', async ({ app }) => {
  app.saveSettings({ memory: true });
  app.write(app.folder, { 'scripts/build.sh': '' });
  const { memoryDir } = await app.location();
  app.write(memoryDir, {
    'seed.md': 'Seed the database with scripts/seed.sh before the tests.',
    'lint.md': 'Run the linter before every commit.',
    'lint-again.md': 'Always run the linter before every commit.',
    'semicolons.md': 'Always use semicolons.',
  });
  utimesSync(join(memoryDir, 'semicolons.md'), 1_700_000_000, 1_700_000_000);
  await app.start();
  await app.say('remember: never use semicolons');
  await expect(app.button('Memories')).toHaveText('Memories3');
  await openReview(app);
  const conflict = app.page.getByRole('listitem').filter({ hasText: 'Always use semicolons' });
  await expect(app.page.getByRole('heading', { name: 'Conflicts' })).toBeVisible();
  await expect(conflict).toContainText(/Written by hand.*2023.*never use semicolons.*Saved by you.*newer/is);

  await conflict.getByRole('button', { name: 'Keep both' }).dblclick();
  await expect(app.button('Memories')).toHaveText('Memories2');
  await app.button('Still true').click();
  await app.button('Keep both').click();
  await expect(app.page.getByText('Nothing to review')).toBeVisible();

  await app.restart();
  await openReview(app);
  await expect(app.page.getByText('Nothing to review')).toBeVisible();
  await expect(app.button('Memories')).toHaveText('Memories');
});

test('a double click on Accept accepts one proposal, which reads as accepted in its chat', async ({
  app,
}) => {
  app.saveSettings({ memory: true, saveMode: 'ask-first' });
  await app.start();
  await app.say('From now on, always write commit messages in English.');
  await app.say('From now on, always use pnpm for installs.');
  await openReview(app);
  await expect(app.button('Accept')).toHaveCount(2);

  await app.button('Accept').first().dblclick({ delay: 150 });

  await expect(app.page.getByText('Accepted.')).toBeVisible();
  await expect(app.button('Accept')).toHaveCount(1);
  await app.page.getByRole('link', { name: /commit messages/ }).click();
  await expect(app.receipts.filter({ hasText: 'From now on' })).toHaveText([
    /Needs your approval/,
    /Accepted.*pnpm/,
  ]);
});

test('Escape asks before it discards an edit, however often it is pressed', async ({ app }) => {
  app.saveSettings({ memory: true });
  const page = await app.start();
  const fact = page.getByRole('textbox', { name: 'Fact' });
  await app.button('Memories').click();
  await app.button('Add').click();
  await page.keyboard.press('Escape');
  await expect(fact).toBeHidden();

  await app.button('Add').click();
  await fact.fill('The dev port is 4100');
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press('Escape');
  await expect(app.button('Discard changes')).toBeVisible();
  await app.button('Keep editing').click();
  await expect(fact).toHaveValue('The dev port is 4100');
  await page.keyboard.press('Escape');
  await app.button('Discard changes').click();
  await expect(fact).toBeHidden();
});

test('"Not this project" can be taken back, at once or after a restart', async ({ app }) => {
  app.saveSettings({ memory: true });
  app.write(app.folder, { 'README.md': '# Shop\n' });
  await app.start();
  await app.say('remember that we deploy from the staging branch');
  await app.quit();
  const folder = app.path('store');
  renameSync(app.folder, folder);
  await app.start({ folder });
  await app.button('Not this project').click();
  await expect(app.button('Undo')).toBeVisible();
  await app.button('Undo').click();
  await app.button('Not this project').click();
  await expect(app.button('Relink')).toBeHidden();

  const page = await app.restart({ folder });
  await expect(app.button('Relink')).toBeHidden();
  await app.button('Project actions').first().click();
  await page.getByRole('menuitem', { name: 'Offer to relink again' }).click();
  await app.button('Relink').click();

  await expect(page.getByRole('link', { name: /remember that we deploy/ })).toBeVisible();
});
