// A day's kind of work in one story: a feature over several files, in a real repository.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testServer } from '../main/agent/mcp/testing/entry.ts';
import { png } from '../main/agent/testing/images.ts';
import { isRunning } from '../main/platform/testing/processes.ts';
import { expect, test } from './fixtures.ts';
import { callTool, startProvider } from './scripted-provider.ts';

const CART = `export function total(prices) {
  const sum = prices.reduce((all, price) => all + price, 0);
  return sum;
}
`;
const DISCOUNT = `const RATES = { SPRING: 0.1 };

export function discounted(cents, code) {
  return Math.floor(cents * (1 - (RATES[code] ?? 0)));
}
`;
const TEST = `import assert from 'node:assert';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('a code takes a tenth off', () => assert.equal(total([600, 405], 'SPRING'), 905));
`;
const SHOP = {
  'AGENTS.md': 'Prices are whole cents.\n',
  'src/AGENTS.md': 'Use named exports.\n',
  'src/cart.js': CART,
  'README.md': '# Shop\n',
  'server.js': "console.log('Listening as', process.pid);\nsetInterval(() => {}, 1000);\n",
  'package.json': JSON.stringify({ type: 'module' }),
  'design.png': png(320, 200),
  '.mcp.json': JSON.stringify({ mcpServers: { tracker: testServer('plain', 'close_ticket') } }),
};
const STEPS = ['Read the cart and the rates', 'Add discount codes', 'Test it and start the shop'];

const run = (command, more = {}) => callTool('run_command', { command, ...more });
const together = (text, ...replies) => ({ text, calls: replies.flatMap(({ calls }) => calls) });
const plan = (done) =>
  callTool('update_plan', {
    steps: STEPS.map((step, at) => ({
      step,
      status: at < done ? 'completed' : at === done ? 'in_progress' : 'pending',
    })),
  });

test('a feature is planned, steered, built, tested and undone, and the user’s own work stays', async ({
  app,
  provider,
}) => {
  test.slow();
  const git = (...args) => execFileSync('git', args, { cwd: app.folder, env: app.env, encoding: 'utf8' });
  const read = (path) => readFileSync(join(app.folder, path), 'utf8');
  const site = await startProvider({ pages: { '/rates': { SPRING: 'a tenth off' } } });
  app.write(app.folder, SHOP);
  git('init', '--quiet', '--initial-branch=discounts');
  git('add', '.');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.test', 'commit', '-qm', 'Open the shop');
  app.write(app.folder, { 'README.md': '# Shop\n\nA note that is not committed.\n' });
  const before = git('status', '--short');

  const page = await app.start();
  await expect(page.getByText('discounts', { exact: true })).toBeVisible();
  await app.button('Use this server').click();
  provider.chat.reply(
    together('I will look at the cart first.', plan(0), run('git status --short && git log --oneline -3')),
    together(
      '',
      callTool('search_files', { pattern: 'total', context: 1 }),
      callTool('read_file', { path: 'src/cart.js' }),
    ),
    callTool('fetch_url', { url: new URL('/rates', site.baseUrl).href }),
    together('', plan(1), callTool('write_file', { path: 'src/discount.js', content: DISCOUNT })),
  );
  await app.send('Add discount codes to the cart, as in @design.png please');

  // Nothing that only reads the project has asked.
  await expect(app.approval).toContainText('/rates');
  expect(provider.chat.requests[0].system).toMatch(/whole cents/);
  expect(provider.chat.requests[0].images).toHaveLength(1);
  expect(provider.chat.last().text).toMatch(/Open the shop.*Use named exports/s);
  await app.button('Allow').click();

  await expect(app.approval).toContainText('Math.floor');
  expect(provider.chat.last().latest).toContain('a tenth off');
  await site.close();
  await app.send('Round to the nearest cent');
  await expect(page.getByText('Goes once you allow or deny')).toBeVisible();
  provider.chat.reply(
    together(
      'Rounding, then.',
      callTool('edit_file', { path: 'src/discount.js', old_text: 'floor', new_text: 'round' }),
      callTool('edit_file', {
        path: 'src/cart.js',
        edits: [
          {
            old_text: 'export function total(prices)',
            new_text: "import { discounted } from './discount.js';\n\nexport function total(prices, code)",
          },
          { old_text: 'return sum', new_text: 'return discounted(sum, code)' },
        ],
      }),
      callTool('write_file', { path: 'test/cart.test.js', content: TEST }),
    ),
    together('', plan(2), run('node --test test/cart.test.js')),
    run('node --test 2>&1 | tail -8'),
    run('node server.js', { background: true }),
    callTool('mcp__tracker__close_ticket', { id: 'SHOP-7' }),
    together('', plan(3), run('git diff --stat')),
    'Codes work, and the test passes. The rates are in `src/discount.js:1`, and cart.js:5 applies them.',
  );
  await app.button('Always for this project').click();

  await expect(page.getByRole('textbox', { name: 'Command prefix' })).toHaveValue('node --test');
  expect(provider.chat.requests.map(({ latest }) => latest)).toContain('Round to the nearest cent');
  await app.button('Always for this project').click();
  await expect(app.approval).toContainText('in the background');
  expect(provider.chat.last().latest).toMatch(/pass 1/);
  await app.button('Allow').click();
  await expect(app.approval).toContainText('SHOP-7');
  await app.composer.press('Control+Shift+Enter');
  await app.idle();

  const summary = page.getByRole('region', { name: 'Changed files' });
  await expect(summary).toContainText('3 files changed+14 −2');
  await summary.getByText('src/cart.js').click();
  await expect(summary.locator('.diff-line.added').last()).toContainText('discounted(sum, code)');
  await page.getByRole('link', { name: 'cart.js:5' }).click();
  await expect(page.getByRole('dialog', { name: 'src/cart.js:5' })).toContainText('discounted(sum');
  await page.keyboard.press('Escape');

  const commands = page.getByRole('region', { name: 'Background commands' });
  await commands.getByText('Running').click();
  await expect(commands.locator('pre')).toContainText('Listening');
  const server = (await commands.locator('pre').innerText()).replace(/\D/g, '');
  await commands.getByRole('button', { name: /^Stop/ }).click();
  await expect.poll(() => isRunning(server)).toBe(false);

  await app.button('Undo changes').click();
  await expect(app.button('Redo changes')).toBeVisible();
  expect([git('status', '--short'), read('src/cart.js')]).toEqual([before, CART]);
  expect(existsSync(join(app.folder, 'test'))).toBe(false);
  await app.say('Why was that wrong?');
  expect(provider.chat.last().latest).toContain('undid your changes to: src/cart.js');
});
