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
  await picture('screenshot');

  await app.say('Remember that I prefer small commits');
  await app.say('Remember that design specs live in Figma');
  await app.button('Memories').click();
  await page.getByRole('option', { name: /cents/ }).click();
  await expect(page.getByText('You said:')).toBeVisible();
  await picture('memories');
});
