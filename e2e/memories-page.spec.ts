import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { App } from './app.ts';
import { expect, test } from './fixtures.ts';
import { inspect } from './inspect.ts';

const rows = (app: App) => app.page.getByRole('listbox', { name: 'Facts' }).getByRole('option');
const row = (app: App, text: string) => rows(app).filter({ hasText: text });
const details = (app: App) => app.page.getByRole('complementary', { name: 'Details' });
const factField = (app: App) => app.page.getByRole('dialog').getByRole('textbox').first();

async function choose(app: App, menu: string, item: string) {
  await app.button(menu).click();
  await app.page.getByRole('menuitem', { name: item }).click();
}

async function openWith(app: App, files: Record<string, string>) {
  app.saveSettings({ memory: true });
  const { memoryDir } = await app.location();
  app.write(memoryDir, files);
  await app.start();
  await app.button('Memories').click();
  return memoryDir;
}

test('with memory off, the page creates nothing and shows facts only when asked', async ({ app }) => {
  const page = await app.start();
  await app.button('Memories').click();
  await expect(page.getByRole('heading', { name: 'Memory is off' })).toBeVisible();
  expect(existsSync(join(app.home, '.zcode'))).toBe(false);

  app.write((await app.location()).memoryDir, { 'port.md': 'The dev port is 4100.' });
  await expect(rows(app)).toHaveCount(0);
  await app.button('Show what is stored').click();
  await expect(rows(app)).toContainText(['The dev port is 4100.']);
});

test('a reworded index line, and a fact that another agent wrote, show under Facts', async ({ app }) => {
  await openWith(app, {
    'MEMORY.md': '- [Port](port.md) — ask Lee before you change it\n',
    'port.md': '---\nmetadata:\n  node_type: memory\n  originSessionId: sess_1\n---\nThe dev port is 4100.',
    'lint.md': 'Lint before each commit.',
  });
  await expect(row(app, '4100')).toContainText(/by another agent.*Index line: ask Lee/);
  await expect(row(app, 'Lint')).not.toContainText(/another agent|Index line/);
  await row(app, '4100').click();
  await expect(details(app)).toContainText(/ask Lee before you change it.*Written by another agent/);
});

test('add, search, filter, and act in bulk with Undo', async ({ app }) => {
  await openWith(app, { 'port.md': 'The dev port is 4100.', 'lint.md': 'Lint before each commit.' });
  const { page } = app;
  await app.button('Add').click();
  await factField(app).fill('The database password is hunter2-X9!kq');
  await app.button('Save').click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('password');
  await factField(app).fill('Designs are in the shared Figma file.');
  await page.getByRole('combobox', { name: 'Type', exact: true }).selectOption('Reference');
  await app.button('Save').click();
  await expect(rows(app)).toHaveCount(3);

  const search = page.getByRole('searchbox', { name: 'Search memories' });
  await search.fill('port');
  await expect(rows(app)).toHaveText([/4100/]);
  await search.fill('');
  await page.getByRole('combobox', { name: 'Filter by type' }).selectOption('Reference');
  await expect(rows(app)).toHaveText([/Figma/]);
  await page.getByRole('combobox', { name: 'Filter by type' }).selectOption('All types');
  await expect(rows(app)).toHaveCount(3);

  await page.getByRole('listbox', { name: 'Facts' }).press('ControlOrMeta+a');
  await app.button('Pin').click();
  await expect(page.getByRole('img', { name: 'Pinned' })).toHaveCount(3);
  await app.button('Forget').click();
  await expect(page.getByText('Nothing is remembered yet')).toBeVisible();
  expect(await app.facts()).toEqual({});

  await app.button('Settings').click();
  await expect(page.getByRole('tab', { name: 'General' })).toBeVisible();
  await app.button('Memories').click();
  await app.button('Undo').click();
  await expect(rows(app)).toHaveCount(3);
  expect(await app.factsText()).toContain('4100');
});

test('the Undo of a forget outlives a double click and a later action', async ({ app }) => {
  await openWith(app, { 'port.md': 'The dev port is 4100.', 'lint.md': 'Lint before each commit.' });
  await row(app, '4100').click({ modifiers: ['ControlOrMeta'] });
  await app.button('Forget').dblclick({ delay: 150 });
  await expect(rows(app)).toHaveText([/Lint/]);
  await row(app, 'Lint').click();
  await app.button('Pin').click();
  await expect(app.page.getByText('Pinned 1 memory.')).toBeVisible();

  const forgot = app.page.getByRole('status').filter({ hasText: 'Forgot 1 memory.' });
  await forgot.getByRole('button', { name: 'Undo' }).dblclick();

  await expect(rows(app)).toHaveCount(2);
  await expect(app.page.getByRole('img', { name: 'Pinned' })).toHaveCount(1);
});

test('ticked rows that leave the filter are no longer ticked', async ({ app }) => {
  await openWith(app, { 'a.md': 'Fact one.', 'b.md': 'Fact two.', 'c.md': 'Fact three.' });
  const { page } = app;
  await page.getByRole('combobox', { name: 'Filter by type' }).selectOption('Project');
  for (const text of ['one', 'two']) await row(app, text).click({ modifiers: ['ControlOrMeta'] });
  await page.getByRole('combobox', { name: 'Change the type' }).selectOption('Reference');
  await expect(rows(app)).toHaveText([/three/]);

  await row(app, 'three').click({ modifiers: ['ControlOrMeta'] });
  await expect(page.getByText('1 selected')).toBeVisible();
  await app.button('Forget').click();

  await expect(page.getByText('Forgot 1 memory.')).toBeVisible();
  expect(await app.factsText()).toMatch(/Fact one.*Fact two/s);
});

test('the page follows the disk, and saving over a changed file shows both versions', async ({ app }) => {
  const dir = await openWith(app, { 'port.md': 'The dev port is 4100.' });
  await row(app, '4100').click();
  await app.button('Edit').click();
  await factField(app).fill('The dev port is 4200.');
  await app.editFact('4100', '4300');
  await expect(row(app, '4300')).toBeVisible();

  await app.button('Save').click();
  await expect(app.page.getByRole('dialog')).toContainText('The dev port is 4300.');
  await expect(factField(app)).toHaveValue('The dev port is 4200.');
  expect(await app.factsText()).toContain('4300');
  await app.button('Save my version').click();
  await expect(row(app, '4200')).toBeVisible();

  await details(app).getByRole('button', { name: 'Restore' }).first().click();
  await expect(row(app, '4300')).toBeVisible();

  await app.button('Edit').click();
  await factField(app).fill('The dev port is 4400.');
  rmSync(join(dir, 'port.md'));
  await expect(rows(app)).toHaveCount(0);
  await app.button('Save').click();
  await app.button('Save as new').click();
  await expect(rows(app)).toHaveText([/4400/]);
});

test('a fact leads back to its chat, and moves to personal scope or into AGENTS.md', async ({ app }) => {
  app.saveSettings({ memory: true });
  const page = await app.start();
  await app.say('remember that I prefer short answers');
  await app.say('remember that we deploy from the staging branch');
  await app.newChat();
  await app.button('Memories').click();
  await row(app, 'staging').click();
  await app.button('Show in the chat').click();
  await expect(page.locator('.found')).toHaveText('remember that we deploy from the staging branch');

  await app.button('Memories').click();
  await row(app, 'short answers').click();
  await choose(app, 'More for this fact', 'Use in all projects');
  await expect(row(app, 'short answers')).toContainText('personal');

  await row(app, 'staging').click();
  await choose(app, 'More for this fact', 'Move to AGENTS.md');
  await expect(page.getByRole('dialog')).toContainText(/\+.*staging branch/);
  expect(existsSync(join(app.folder, 'AGENTS.md'))).toBe(false);
  await app.button('Move').click();
  await expect(rows(app)).toHaveText([/short answers/]);
  expect(readFileSync(join(app.folder, 'AGENTS.md'), 'utf8')).toContain('staging branch');
});

test('several facts move into AGENTS.md with one diff, and a guard is not lost', async ({ app }) => {
  const written = () => readFileSync(join(app.folder, 'AGENTS.md'), 'utf8');
  await openWith(app, { 'branch.md': 'We deploy from staging.', 'mine.md': 'I review on Mondays.' });
  const { projectId } = await app.selectedChat();
  const fact = { projectId, type: 'project', scope: 'project' } as const;
  await app.request('memory.add', { ...fact, content: 'Answer briefly.', scope: 'personal' });
  const [{ ref }] = await app.request('memory.add', { ...fact, content: 'Use uv.' });
  await app.request('memory.guard', { projectId, ref, guard: { command: 'pip' } });
  const dialog = app.page.getByRole('dialog');
  async function offer(...texts: string[]) {
    for (const text of texts) await row(app, text).click({ modifiers: ['ControlOrMeta'] });
    await app.button('Move to AGENTS.md…').click();
  }

  await expect(rows(app)).toHaveCount(4);
  await offer('staging', 'briefly', 'Use uv');
  await expect(dialog.locator('.diff-line.added')).toHaveCount(3);
  await expect(dialog).toContainText(/2 facts leave your memory.*lose 1 personal fact.*also keep “Use uv/);
  await inspect(app, 'share-several', dialog);

  await test.step('a file that changed after the diff was shown gets a new diff', async () => {
    app.write(app.folder, { 'AGENTS.md': '# Shop\n' });
    await app.button('Move').dblclick({ delay: 150 });
    await expect(dialog.getByRole('alert')).toContainText('Nothing was moved');
    await expect(dialog).toContainText('# Shop');
    expect(written()).toBe('# Shop\n');
  });

  const moved = '# Shop\n\n- We deploy from staging.\n- Answer briefly.\n- Use uv.\n';
  await app.button('Move').dblclick();
  await expect(app.page.getByText('3 memories are now in AGENTS.md')).toBeVisible();
  await expect(rows(app)).toHaveCount(2);
  await expect(row(app, 'Use uv').getByRole('img', { name: 'Guarded' })).toBeVisible();
  expect(written()).toBe(moved);

  await offer('Use uv', 'Mondays');
  await app.button('Move').click();
  await expect(rows(app)).toHaveText([/Use uv/]);
  expect(written()).toBe(`${moved}- I review on Mondays.\n`);
});

test('what was exported comes back by import after a reset', async ({ app }) => {
  await openWith(app, { 'port.md': 'The dev port is 4100.' });
  await app.answerDialogs(app.path('export.json'));
  await choose(app, 'More', 'Export');
  await app.button('Export…').click();
  await expect(app.page.getByText('Exported to')).toBeVisible();

  await choose(app, 'More', 'Reset');
  expect(await app.factsText()).toContain('4100');
  await app.button('Reset').click();
  await expect(app.page.getByText('Nothing is remembered yet')).toBeVisible();

  await app.button('Import…').click();
  await app.button('Choose a file…').click();
  await expect(app.page.getByRole('dialog')).toContainText('The dev port is 4100.');
  expect(await app.facts()).toEqual({});
  await app.button('Import').click();
  await expect(rows(app)).toHaveText([/4100/]);
});

test('an import says that it guessed the encoding, before anything is saved', async ({ app }) => {
  await openWith(app, {});
  writeFileSync(app.path('notes.md'), Buffer.from('- Die Größe der Bilder prüfen wir täglich', 'latin1'));
  await app.answerDialogs(app.path('notes.md'));
  await app.button('Import…').click();
  await app.button('Choose a file…').click();
  await expect(app.page.getByRole('dialog')).toContainText('Die Größe der Bilder');
  await expect(app.page.getByRole('dialog')).toContainText(/windows-1252/i);
  expect(await app.facts()).toEqual({});
});

test('a large store is paged, and says what is left to recall', async ({ app }) => {
  const numbers = Array.from({ length: 600 }, (_, n) => String(n).padStart(3, '0'));
  await openWith(
    app,
    Object.fromEntries(numbers.map((n) => [`service-${n}.md`, `Service ${n} listens on 8${n}.`])),
  );
  const { page } = app;
  await expect(page.getByText('600 memories')).toBeVisible();
  await expect(page.getByText('Memory has outgrown the prompt')).toBeVisible();
  await page.getByRole('combobox', { name: 'Sort' }).selectOption('By title');
  await expect(rows(app).first()).toContainText('Service 000');
  await page.getByRole('listbox', { name: 'Facts' }).press('End');
  await expect(row(app, 'Service 599')).toBeInViewport();
  expect(await rows(app).count()).toBeLessThan(60);

  const leftOut = app.button(/^\d+ left to recall$/);
  const amount = Number.parseInt(await leftOut.innerText(), 10);
  await leftOut.click();
  await expect(page.getByText(`${amount} memories`)).toBeVisible();
  await expect(rows(app).first()).toContainText('left to recall');
});
