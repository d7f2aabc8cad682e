// The pictures of the README and the guide. The app is real, and the model's replies are scripted.
import { join } from 'node:path';
import { checkout } from './app.ts';
import { expect, test } from './fixtures.ts';
import { commitRedTest, editCart, runTests } from './red-test-repository.ts';
import { callTool, memoryChanges } from './scripted-provider.ts';

test('the pictures', async ({ app, provider }) => {
  commitRedTest(app);
  app.saveSettings({ memory: true, approvalMode: 'accept-edits', theme: 'light' });
  const page = await app.start();
  await page.setViewportSize({ width: 1040, height: 680 });
  async function picture(name) {
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(checkout, 'assets', `${name}.png`) });
  }

  await app.say('Remember that we deploy from the staging branch');
  const cents = 'Prices are integer cents, never floats';
  provider.extraction.reply(
    memoryChanges({
      action: 'add',
      type: 'project',
      title: 'Prices in cents',
      content: cents,
      quote: 'prices are integer cents, never floats',
    }),
  );
  provider.chat.reply(
    callTool('search_files', { pattern: 'total' }),
    callTool('read_file', { path: 'cart.mjs' }),
    editCart('sum - price', 'sum + price'),
    runTests,
    '`total` subtracted each price in `cart.mjs:1`. It adds them now, and the test passes.',
  );
  await app.send('The cart total is negative. Fix it. Our prices are integer cents, never floats.');
  await app.button('Allow').click();
  await expect(app.receipts.last()).toContainText(cents);
  await page.getByRole('region', { name: 'Changed files' }).getByText('cart.mjs').click();
  await expect(page.locator('.hljs-keyword').first()).toBeVisible();
  await picture('screenshot');

  await app.newChat();
  const reason = 'Never use pip here, we use uv';
  const install = (name) => callTool('run_command', { command: `pip install ${name}` });
  provider.extraction.always(({ text }) =>
    text.includes(reason)
      ? memoryChanges({ action: 'add', type: 'feedback', content: reason, quote: reason })
      : memoryChanges(),
  );
  provider.chat.reply(install('pandas'), 'Understood. The report needs `uv add pandas`.');
  await app.send('Set up the sales report');
  await page.getByLabel('Reason for denying').fill(reason);
  await app.button('Deny').click();
  await app.button('Add guard').click();
  await expect(app.receipts.last()).toContainText('Guarded');
  provider.chat.reply(install('matplotlib'), 'That rule stopped me, so the chart needs `uv add matplotlib`.');
  await app.say('Add a chart to it');
  await expect(app.button('Allow once')).toBeVisible();
  await picture('guard');

  await app.say('Remember that I prefer small commits');
  await app.say('Remember that design specs live in Figma');
  await app.button('Memories').click();
  await page.getByRole('option', { name: /cents/ }).click();
  await expect(page.getByText('You said:')).toBeVisible();
  await picture('memories');
});
