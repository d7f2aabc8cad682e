import { MAX_MESSAGE_BYTES } from '../shared/chat.ts';
import type { App } from './app.ts';
import { expect, test } from './fixtures.ts';

const replies = (app: App) => app.page.getByRole('article', { name: 'Tacit' });
const messages = (app: App) => app.page.getByRole('article', { name: 'You' });

test('each chat keeps its draft, across pages, a refusal and a restart', async ({ app }) => {
  const page = await app.start();
  await app.say('first chat');
  await app.composer.fill('half a thought');
  await app.composer.press('Shift+Enter');
  await page.keyboard.type('and more');
  await app.newChat();
  await expect(app.composer).toHaveValue('');

  await app.composer.fill('x'.repeat(MAX_MESSAGE_BYTES + 1));
  await app.composer.press('Enter');
  await expect(page.getByRole('alert')).toContainText('1 MB');
  expect((await app.composer.inputValue()).length).toBe(MAX_MESSAGE_BYTES + 1);
  await app.composer.fill('');

  await app.button('Settings').click();
  await page.getByRole('link', { name: 'first chat' }).click();
  await expect(app.composer).toHaveValue('half a thought\nand more');
  await page.keyboard.type('!');
  await app.restart();
  await expect(app.composer).toHaveValue('half a thought\nand more!');
});

test("Enter confirms an input method's candidate without sending", async ({ app }) => {
  const page = await app.start();
  await expect(app.composer).toBeFocused();
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Input.imeSetComposition', { text: 'bushu', selectionStart: 5, selectionEnd: 5 });
  await devtools.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    windowsVirtualKeyCode: 13,
  });
  await devtools.send('Input.insertText', { text: '部署' });
  await expect(app.composer).toHaveValue('部署');
  expect(await app.items()).toEqual([]);

  await page.keyboard.press('Enter');
  await expect(messages(app)).toHaveText(['部署']);
});

test('@ completes a file and attaches it, and / completes a command', async ({ app, provider }) => {
  app.saveSettings({ memory: true });
  app.write(app.folder, { 'docs/release notes.md': 'Version 2 drops the old cart.' });
  const page = await app.start();
  await app.composer.pressSequentially('summarise @relea');
  await expect(page.getByRole('option', { name: 'release notes.md' })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(app.composer).toHaveValue('summarise @"docs/release notes.md" ');
  await page.keyboard.press('Enter');
  await expect(replies(app)).toHaveText('OK.');
  expect(provider.chat.last().text).toContain('Version 2 drops the old cart.');
  await app.idle();

  await page.keyboard.type('/rem');
  await page.keyboard.press('Enter');
  await expect(app.composer).toHaveValue('/remember ');
  await app.composer.fill('/memory');
  await expect(page.getByRole('option', { name: '/memory off' })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(page.getByText('Nothing is remembered yet')).toBeVisible();
});

test('Stop keeps what arrived, and only the last turn can be retried', async ({ app, provider }) => {
  await app.start();
  const silent = provider.chat.hold('Never sent.');
  await app.send('first');
  await silent.arrived;
  await app.button('Stop').click();

  provider.chat.hold('Half an answer, and the rest.', { after: 'Half an answer' });
  await app.button('Retry').click();
  await expect(replies(app)).toHaveText('Half an answer');
  await app.send('too late');
  await expect(app.button('Take back')).toBeVisible();
  await app.composer.press('Escape');
  await expect(app.composer).toHaveValue('too late');
  await expect(app.button('Retry')).toHaveCount(1);
  await expect(replies(app)).toContainText('Half an answer');

  await app.say('second');
  await expect(replies(app).last()).toHaveText('OK.');
  await expect(app.button('Retry')).toHaveCount(0);
});

test('a reply cannot run script, load an image or open anything but a web link', async ({
  app,
  provider,
}) => {
  const page = await app.start();
  await app.electron.evaluate(({ shell, clipboard }) => {
    shell.openExternal = async (url) => clipboard.writeText(`opened ${url}`);
  });
  const clipboard = () => app.electron.evaluate(({ clipboard }) => clipboard.readText());
  const image = `${provider.baseUrl}/pixel.png`;
  provider.chat.reply(
    [
      `<img src="${image}" onerror="document.title='ran'"><script>document.title='ran'</script>`,
      `![chart](${image}) [script](javascript:alert(1)) [file](file:///notes.txt) [docs](${provider.baseUrl}/docs)`,
      '```js\nif (a < b && c) return "<b>";\n```',
      `${'> '.repeat(5_000)}deep`,
    ].join('\n\n'),
  );
  await app.say('show me');

  const reply = replies(app);
  await expect(reply).toContainText('deep');
  await expect(reply).toContainText("<script>document.title='ran'</script>");
  await expect(reply.locator('img, script')).toHaveCount(0);
  await expect(reply.getByRole('link')).toHaveText(['Image: chart', 'docs']);
  await reply.getByRole('link', { name: 'docs' }).click();
  await expect.poll(clipboard).toBe(`opened ${provider.baseUrl}/docs`);

  await expect(reply.locator('.hljs-keyword')).toHaveText(['if', 'return']);
  await app.button('Copy the code').click();
  await expect.poll(clipboard).toBe('if (a < b && c) return "<b>";');
  expect(await page.title()).not.toBe('ran');
});

test('a long reply is followed as it streams, until the user scrolls up', async ({ app, provider }) => {
  const page = await app.start();
  const paragraphs = (name: string) => Array.from({ length: 80 }, (_, n) => `${name} ${n}.\n\n`).join('');
  const held = provider.chat.hold(paragraphs('Early') + paragraphs('Late'), { after: paragraphs('Early') });
  await app.send('tell me everything');
  await expect(page.getByText('Early 79.')).toBeInViewport();

  await page.getByRole('region', { name: 'Conversation' }).press('Home');
  await expect(page.getByText('Early 0.')).toBeInViewport();
  held.release();
  await expect(page.getByText('Late 79.')).toBeAttached();
  await expect(page.getByText('Early 0.')).toBeInViewport();

  await app.button('Scroll to the end').click();
  await expect(page.getByText('Late 79.')).toBeInViewport();
  await app.resize(720, 480);
  await expect.poll(() => page.evaluate(() => innerHeight)).toBeLessThan(500);
  await expect(page.getByText('Late 79.')).toBeInViewport();
});
