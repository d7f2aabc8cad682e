import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { png } from '../main/agent/testing/images.ts';
import { imageHeader } from '../shared/images.ts';
import type { App } from './app.ts';
import { expect, test } from './fixtures.ts';
import { callTool, httpError } from './scripted-provider.ts';

async function paste(app: App, image: Buffer): Promise<void> {
  await app.composer.focus();
  await app.electron.evaluate(({ clipboard, nativeImage, BrowserWindow }, data) => {
    clipboard.writeImage(nativeImage.createFromBuffer(Buffer.from(data, 'base64')));
    BrowserWindow.getAllWindows()[0]?.webContents.paste();
  }, image.toString('base64'));
}

/** Writes the files, and drops them on the window as the system would. */
async function drop(app: App, contents: Record<string, string | Buffer>, folder = app.folder): Promise<void> {
  const files = Object.keys(contents).map((name) => join(folder, name));
  for (const [name, content] of Object.entries(contents)) writeFileSync(join(folder, name), content);
  const session = await app.page.context().newCDPSession(app.page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', { type, x: 500, y: 200, data });
}

const widthsSent = ({ images }: { images: string[] }) =>
  images.map((data) => imageHeader(Buffer.from(data, 'base64'))?.width);

/** The real width of each thumbnail, which is 0 for one that did not load. */
const widthsIn = (app: App, selector: string) => () =>
  app.page
    .locator(`${selector} img`)
    .evaluateAll((all) => all.map((img) => (img as HTMLImageElement).naturalWidth));

test('images survive switching chats, a restart, Retry and Edit and resend, and are stored once', async ({
  app,
  provider,
}) => {
  await app.start();
  await paste(app, png(41));
  await expect.poll(widthsIn(app, '.composer')).toEqual([41]);
  await drop(app, { 'wide.dat': png(4_000, 1_000), 'spare.png': png(42) });
  await app.button('Remove image 3').dblclick();
  const { id: chatId } = await app.selectedChat();
  await app.newChat();
  await expect.poll(widthsIn(app, '.composer')).toEqual([]);
  await app.request('chat.select', { chatId });
  await app.restart();
  await expect.poll(widthsIn(app, '.composer')).toEqual([41, 2_000]);

  provider.chat.reply(httpError(402, 'Spent'));
  await app.button('Send').click();
  await app.button('Retry').click();
  await expect(app.page.getByText('OK.')).toBeVisible();
  expect(widthsSent(provider.chat.last())).toEqual([41, 2_000]);

  await app.restart();
  await expect.poll(widthsIn(app, '.user-message')).toEqual([41, 2_000]);
  await app.button('Edit and resend').click();
  await app.button('Remove image 1').click();
  await app.button('Go on from here').click();
  await expect.poll(() => widthsSent(provider.chat.last())).toEqual([2_000]);

  const dir = join(app.dataDir, 'projects', (await app.selectedChat()).projectId, chatId);
  expect(readdirSync(join(dir, 'images'))).toHaveLength(2);
  expect(readFileSync(join(dir, 'items.jsonl'), 'utf8')).not.toContain(provider.chat.last().images[0]);
});

test('an image that waits can be taken back and sent again, and one that is read shows in its row', async ({
  app,
  provider,
}) => {
  await app.start();
  writeFileSync(join(app.folder, 'huge.png'), png(9_000, 900));
  const held = provider.chat.hold(callTool('read_file', { path: 'huge.png' }));
  await app.send('Look at huge.png');
  await held.arrived;
  // A drop on the empty chat would be lost as that is taken off the page.
  await expect(app.page.getByRole('article', { name: 'You' })).toBeVisible();
  await drop(app, { 'a.png': png(43) });
  await app.button('Send').click();
  await app.button('Take back').click();
  await expect.poll(widthsIn(app, '.composer-box')).toEqual([43]);
  await app.button('Send').click();
  await expect.poll(widthsIn(app, '.waiting-messages')).toEqual([43]);
  held.release();
  await app.idle();

  expect(widthsSent(provider.chat.last())).toEqual([2_000, 43]);
  await expect.poll(widthsIn(app, '.tool-row')).toEqual([2_000]);
});

test('a dropped file of the project is mentioned, any other is refused, and the page stays', async ({
  app,
}) => {
  const page = await app.start();
  const url = page.url();
  await app.composer.fill('Read');
  await drop(app, { 'my notes.png': 'words' });
  await expect(app.composer).toHaveValue('Read @"my notes.png" ');
  await drop(app, { 'page.html': '<p>Elsewhere' }, app.dir);
  await expect(page.getByText('page.html is neither')).toBeVisible();
  await drop(app, { 'cut.png': png().subarray(0, 40) });
  await expect(page.getByText('cut.png is damaged')).toBeVisible();

  await app.button('Settings').click();
  await drop(app, { 'page.html': '<p>Elsewhere' });
  await expect(page.getByRole('tab', { name: 'Models' })).toBeVisible();
  expect(page.url()).toBe(url);
});
