import { execFileSync } from 'node:child_process';
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { everythingIn } from '../main/platform/testing/folders.ts';
import { isRunning } from '../main/platform/testing/processes.ts';
import { expect, test } from './fixtures.ts';
import { inspect } from './inspect.ts';
import { callTool } from './scripted-provider.ts';

const RATES = Array.from({ length: 700 }, (_, at) => `export const RATE_${at + 1} = ${at}; // In percent\n`);
const FILES = {
  'package.json': '{ "type": "module" }',
  'src/cart.js': `${RATES.join('')}export function total(prices) {\n  return prices.length;\n}\n`,
  'src/tax.js': 'export const tax = 19;\n',
  'deploy.sh': 'touch deployed\n',
  'test/cart.test.js':
    "import assert from 'node:assert';\nimport test from 'node:test';\nimport { total } from '../src/cart.js';\ntest('total', () => assert.equal(total([2, 3]), 5));\n",
};
const read = (path) => callTool('read_file', { path });
const run = (command) => callTool('run_command', { command });

test('a long task is easy to scan, its files open, and the header follows the branch', async ({
  app,
  provider,
}) => {
  test.slow();
  const git = (...args) => execFileSync('git', args, { cwd: app.folder, env: app.env });
  app.write(app.folder, FILES);
  app.write(app.dir, { 'outside.txt': 'mine' });
  git('init', '-q', '-b', 'main');
  app.saveSettings({ approvalMode: 'auto' });
  const page = await app.start();
  await expect(page.locator('.branch')).toHaveText('main');

  provider.chat.reply(
    { ...callTool('list_files'), text: 'I will look at the cart first.' },
    { ...callTool('search_files', { pattern: 'total' }), reasoning: 'Who uses it?' },
    { calls: ['src/cart.js', 'src/tax.js', 'src/gone.js'].flatMap((path) => read(path).calls) },
    run('git checkout -b fix/cart-total'),
    { ...run('node --test'), text: 'It counts the prices. The test should show that.' },
    callTool('edit_file', { path: 'src/cart.js', old_text: 'prices.size', new_text: 'sum' }),
    callTool('edit_file', {
      path: 'src/cart.js',
      old_text: 'prices.length',
      new_text: 'prices.reduce((a, b) => a + b, 0)',
    }),
    callTool('write_file', { path: 'docs/cart.md', content: '# Cart\n\nPrices are in cents.\n' }),
    run('node -e "setTimeout(() => {}, 1000)" && node --test'),
    'Fixed in `src/cart.js:702`, and src/tax.js is as it was. Ship with [the script](deploy.sh).\n\nNot `src/gone.js:1`, `../outside.txt` or `prices.length`.',
  );
  await app.send('Hi! Could you please fix the total in @src/tax.js and the cart? It is off.');
  await expect(app.button('Undo changes')).toBeVisible({ timeout: 60_000 });
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Fix the total in tax.js and the cart');
  await expect(page.locator('.branch')).toHaveText('fix/cart-total');
  await expect(page.locator('.transcript summary')).toContainText([
    'Read 2 files, listed 1 folder, searched once1 failed',
    /node --testExit 1/,
    /src\/cart.js\+1 −1/,
    /node --test· pass 1· \d+ s/,
  ]);
  const links = page.getByRole('article', { name: 'Tacit' }).last().getByRole('link');
  await expect(links).toHaveText(['src/cart.js:702', 'src/tax.js', 'the script']);
  await inspect(app, 'long-task', 'Fixed in');

  const viewer = page.getByRole('dialog');
  await links.first().dblclick();
  await expect(viewer.locator('[aria-current] .hljs-keyword')).toHaveText('return');
  await expect(viewer.locator('[aria-current]')).toBeInViewport();
  await expect(viewer.locator('pre')).toBeFocused();
  await inspect(app, 'file', viewer);
  await page.keyboard.press('Escape');

  await app.electron.evaluate(({ shell }) => {
    shell.showItemInFolder = (path) => Object.assign(globalThis, { revealed: path });
  });
  await links.last().click();
  await expect(viewer).toContainText('touch deployed');
  await app.button('Show in folder').click();
  await expect
    .poll(() => app.electron.evaluate(() => globalThis.revealed))
    .toBe(join(app.folder, 'deploy.sh'));
  await app.button('Close').click();
  rmSync(join(app.folder, 'deploy.sh'));
  await links.last().click();
  await expect(viewer).toContainText('moved or deleted');
  await app.button('Close').click();

  await app.button('Open src/cart.js').click();
  await expect(viewer.getByRole('heading')).toHaveText('src/cart.js:702');
  await app.button('Close').click();
  await page.getByText('Read 2 files').click();
  await page.locator('summary', { hasText: /^Searchtotal/ }).click();
  await app.button('Open src/tax.js').hover();
  await inspect(app, 'run-unfolded', page.getByRole('link', { name: 'src/cart.js:701' }));

  git('checkout', '-q', '-b', 'from-a-terminal');
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.emit('focus'));
  await expect(page.locator('.branch')).toHaveText('from-a-terminal');
});

test('after a crash, Retry tells the model that a command or a waiting edit was cut off', async ({
  app,
  provider,
}) => {
  await app.start();
  provider.chat.reply(
    run(`node -e "console.log(6 * 7 + ' rows, pid', process.pid); setTimeout(() => {}, 60000)"`),
  );
  await app.send('Migrate');
  await app.button('Allow').click();
  await expect.poll(() => everythingIn(join(app.dataDir, 'projects'))).toContain('42 rows');
  const pid = /42 rows, pid (\d+)/.exec(everythingIn(join(app.dataDir, 'projects')))?.[1];
  expect(isRunning(pid)).toBe(true);
  await app.crash();
  await expect.poll(() => isRunning(pid)).toBe(false);

  await app.start();
  provider.chat.reply(callTool('write_file', { path: 'notes.md', content: 'Done' }));
  await app.button('Retry').click();
  await expect(app.button('Allow')).toBeVisible();
  expect(provider.chat.last().latest).toMatch(/^42 rows.*\s+\[Cut off/);
  await app.crash();

  await app.start();
  await app.button('Retry').click();
  await expect(app.page.getByText('OK.', { exact: true })).toBeVisible();
  expect(provider.chat.last().latest).toMatch(/^\[Cut off/);
  expect(existsSync(join(app.folder, 'notes.md'))).toBe(false);
});

test('Retry outlasts /memory, and is refused once the folder has been renamed', async ({ app, provider }) => {
  await app.start();
  provider.chat.reply({ status: 401, body: { error: { message: 'Incorrect API key' } } });
  await app.say('Write the notes');
  await app.say('/memory');
  renameSync(app.folder, app.path('store'));
  await app.button('Retry').click();
  await expect(app.page.getByText(/is gone\. Open the folder/)).toBeVisible();
  expect(existsSync(app.folder)).toBe(false);
});
