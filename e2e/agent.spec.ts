import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { git } from '../main/platform/testing/folders.ts';
import { isRunning } from '../main/platform/testing/processes.ts';
import { expect, test } from './fixtures.ts';
import { commitRedTest, editCart, runTests, TEST_COMMAND } from './red-test-repository.ts';
import { callTool } from './scripted-provider.ts';

test('the agent turns a red test green, and the next chat knows the test command', async ({
  app,
  provider,
}) => {
  commitRedTest(app);
  app.saveSettings({ memory: true });
  const page = await app.start();
  provider.chat.reply(
    runTests,
    callTool('search_files', { pattern: 'const total' }),
    callTool('read_file', { path: 'cart.mjs' }),
    editCart('sum - price', '3'),
    editCart('sum - price', 'sum + price'),
    runTests,
    'The test passes now.',
  );
  await app.send('A test is failing. Find it and fix it.');

  await expect(app.approval).toContainText(TEST_COMMAND);
  await app.button('Always for this project').click();
  await expect(app.approval).toContainText('=> 3, 0');
  await page.getByLabel('Reason for denying').fill('Do not hard-code the result');
  await app.button('Deny').click();
  await expect(app.approval).toContainText('sum + price');
  await app.button('Allow').click();
  await expect(page.getByText('The test passes now.')).toBeVisible();

  const [, red, found, read, denied, , green] = provider.chat.requests.map(({ latest }) => latest);
  expect(red).toContain('fail 1');
  expect(found).toContain('cart.mjs');
  expect(read).toContain('sum - price');
  expect(denied).toContain('Do not hard-code the result');
  expect(green).toContain('fail 0');

  await app.idle();
  await app.newChat();
  await app.say('Run the tests');
  expect(provider.chat.last().system).toContain(TEST_COMMAND);
  expect(git(app.folder, 'status', '--porcelain', '--ignored')).toBe(' M cart.mjs\n');
});

test('a chat that waits for approval shows a sign while another goes on', async ({ app, provider }) => {
  const page = await app.start();
  provider.chat.reply(
    callTool('write_file', { path: 'notes.txt', content: 'hello' }),
    'The second chat.',
    'Written.',
  );
  await app.send('Write the notes');
  await expect(app.approval).toBeVisible();
  await app.newChat();
  await app.say('Meanwhile');
  await expect(page.getByText('The second chat.')).toBeVisible();

  await page.getByRole('link', { name: /Needs approval.*Write the notes/ }).click();
  expect(existsSync(join(app.folder, 'notes.txt'))).toBe(false);
  await app.button('Allow').click();
  await expect(page.getByText('Written.')).toBeVisible();
  expect(readFileSync(join(app.folder, 'notes.txt'), 'utf8')).toBe('hello');
});

for (const ending of ['Stop', 'quitting']) {
  test(`${ending} ends a running command and its children`, async ({ app, provider }) => {
    const page = await app.start();
    provider.chat.reply(
      callTool('run_command', { command: 'sleep 600 & echo $! > pid; echo "li""ve output"; wait' }),
    );
    await app.send('Start the server');
    await app.button('Allow').click();
    await expect(page.getByText('live output')).toBeVisible();
    const pid = readFileSync(join(app.folder, 'pid'), 'utf8').trim();
    expect(isRunning(pid)).toBe(true);

    await (ending === 'Stop'
      ? app
          .button('Stop')
          .click()
          .then(() => app.idle())
      : app.restart());
    await expect.poll(() => isRunning(pid)).toBe(false);
    await app.say('Are you there?');
    await expect(app.page.getByText('OK.', { exact: true })).toBeVisible();
  });
}
