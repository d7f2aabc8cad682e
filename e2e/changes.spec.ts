import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from './fixtures.ts';
import { callTool } from './scripted-provider.ts';

const CART = 'export function total(prices: number[]): number {\n  // In cents\n  return prices.length;\n}\n';
const edit = callTool('edit_file', { path: 'cart.ts', old_text: 'prices.length', new_text: 'sum(prices)' });
const write = callTool('write_file', { path: 'src/sum.ts', content: "export const name = 'sum';\n" });
const cartOf = (app) => readFileSync(join(app.folder, 'cart.ts'), 'utf8');

async function start(app) {
  app.write(app.folder, { 'cart.ts': CART });
  app.saveSettings({ approvalMode: 'accept-edits' });
  return app.start();
}

test('a turn’s changes open to a diff, and Undo spares what the user wrote since', async ({
  app,
  provider,
}) => {
  const page = await start(app);
  provider.chat.reply(edit, write, 'It adds them up.');
  await app.say('Fix the total');
  const summary = page.getByRole('region', { name: 'Changed files' });
  await expect(summary).toContainText('2 files changed+2 −1');
  await summary.getByText('cart.ts').click();
  await expect(summary.locator('.diff-line.added .hljs-keyword')).toHaveText('return');

  await app.button('Undo changes').dblclick();
  await expect(app.button('Redo changes')).toBeVisible();
  expect([cartOf(app), existsSync(join(app.folder, 'src'))]).toEqual([CART, false]);
  await app.restart();
  await app.button('Redo changes').click();
  await expect.poll(() => cartOf(app)).toContain('sum(prices)');

  app.write(app.folder, { 'cart.ts': 'mine' });
  await app.button('Undo changes').click();
  await expect(app.page.getByRole('checkbox', { name: 'cart.ts' })).not.toBeChecked();
  app.write(app.folder, { 'src/sum.ts': 'saved while the question was open' });
  await app.button('Revert 1 file').click();
  await app.page.getByRole('checkbox', { name: 'src/sum.ts' }).check();
  await app.button('Revert 1 file').click();
  await expect.poll(() => existsSync(join(app.folder, 'src'))).toBe(false);
  expect(cartOf(app)).toBe('mine');
});

test('a crash loses neither a waiting message nor the turn’s Undo', async ({ app, provider }) => {
  await start(app);
  provider.chat.reply(edit);
  const held = provider.chat.hold('Never sent.');
  await app.send('Fix the total');
  await held.arrived;
  await app.send('Use reduce');
  await expect(app.button('Take back')).toBeVisible();
  await app.crash();

  await app.start();
  await expect(app.composer).toHaveValue('Use reduce');
  await app.button('Undo changes').click();
  await expect.poll(() => cartOf(app)).toBe(CART);
});

test('the user steers a turn, takes a message back, and edits an earlier one', async ({ app, provider }) => {
  const page = await start(app);
  const held = provider.chat.hold(edit);
  await app.composer.fill('Fix the total');
  await app.button('Send').dblclick();
  await held.arrived;
  await app.send('Use a loop');
  await app.button('Take back').click();
  await expect(app.composer).toHaveValue('Use a loop');
  await app.send('Use reduce');
  await expect(app.button('Take back')).toBeVisible();
  held.release();
  await app.idle();
  expect(provider.chat.last().latest).toBe('Use reduce');

  await app.button('Edit and resend').first().click();
  await page.getByLabel('Edited text').fill('Explain the total');
  await app.button('Go on from here').dblclick();
  await expect.poll(() => provider.chat.last().body.messages.length).toBe(2);
  await app.idle();
  await app.restart();
  await expect(app.page.getByRole('article', { name: 'You' })).toHaveText(['Explain the total']);
  await app.page.getByText('Set aside by an edit').click();
  await expect(app.page.getByText('Use reduce')).toBeVisible();

  provider.chat.hold('Never sent.');
  await app.send('Again');
  await app.composer.fill('half-typ');
  await app.button('Stop').dblclick();
  await app.idle();
  await expect(app.composer).toHaveValue('half-typ');
});
