import { expect, test } from './fixtures.ts';
import { inspect } from './inspect.ts';
import { callTool } from './scripted-provider.ts';

/** The system's notifications cannot be read, so they are kept in the main process as they are shown. */
async function watchNotifications(app) {
  await app.electron.evaluate(({ Notification }) => {
    globalThis.shown = [];
    Notification.prototype.show = function () {
      globalThis.shown.push(this);
    };
  });
  return () => app.electron.evaluate(() => globalThis.shown.map(({ title, body }) => `${title}: ${body}`));
}

const tellWindow = (app, event) =>
  app.electron.evaluate(({ BrowserWindow }, event) => BrowserWindow.getAllWindows()[0].emit(event), event);
const mark = (app, name) => app.page.getByRole('navigation').getByRole('img', { name });

test('a chat that ends or fails in another project is marked until it is seen, also after a restart', async ({
  app,
  provider,
}) => {
  test.slow();
  await app.start({ folder: app.path('billing', 'api') });
  const notifications = await watchNotifications(app);
  const ending = provider.chat.hold('The key is in the vault.');
  await app.send('Rotate DB_PASSWORD=hunter2-not-real');
  await ending.arrived;
  await app.newChat();
  const failing = provider.chat.hold({ status: 401, body: { error: { message: 'Incorrect API key' } } });
  await app.send('Export the invoices');
  await failing.arrived;
  await app.openFolder(app.path('shop', 'api'));

  await app.button('Project actions').last().click();
  await app.page.getByRole('menuitem', { name: 'Close project' }).click();
  await inspect(app, 'close-project', 'This stops 2 running chats');
  await app.button('Cancel').click();
  ending.release();
  await expect(mark(app, 'Finished')).toBeVisible();
  failing.release();
  await inspect(app, 'marks', mark(app, 'Failed'));
  expect(await notifications()).toEqual([
    expect.stringMatching(/^Rotate (?!.*hunter2).*: Finished in api \(billing\)$/),
    'Export the invoices: Failed in api (billing)',
  ]);

  await app.button('Settings').click();
  await app.electron.evaluate(() => globalThis.shown[0].emit('click'));
  await expect(app.page.getByText('The key is in the vault.')).toBeVisible();
  await expect(mark(app, 'Finished')).toHaveCount(0);
  await app.restart({ folder: null });
  await app.page.getByRole('link', { name: 'Failed Export the invoices' }).click();
  await expect(mark(app, 'Failed')).toHaveCount(0);
});

test('the selected chat is out of sight on another page or without the focus, and Stop is no news', async ({
  app,
  provider,
}) => {
  await app.start();
  const notifications = await watchNotifications(app);
  await tellWindow(app, 'focus');
  await app.say('Write the notes');
  expect(await notifications()).toEqual([]);

  await tellWindow(app, 'blur');
  provider.chat.reply(callTool('write_file', { path: 'notes.md', content: 'Done' }));
  await app.send('Go on');
  await expect.poll(notifications).toEqual(['Write the notes: Waiting for your approval in shop']);
  await app.button('Allow').click();
  await expect(mark(app, 'Finished')).toBeVisible();
  await tellWindow(app, 'focus');
  await expect(mark(app, 'Finished')).toHaveCount(0);

  const held = provider.chat.hold({ text: 'Done.', usage: { prompt_tokens: 77_000, completion_tokens: 1 } });
  await app.send('Once more');
  await app.button('Usage Stats').click();
  await expect(app.page.getByRole('table')).toContainText('300');
  held.release();
  await expect(app.page.getByRole('table')).toContainText('77,300');
  await app.page.getByRole('link', { name: 'Finished Write the notes' }).click();
  await expect(mark(app, 'Finished')).toHaveCount(0);

  const stopped = provider.chat.hold('Never sent.');
  await app.send('And again');
  await stopped.arrived;
  await app.button('Project actions').click();
  await app.page.getByRole('menuitem', { name: 'Close project' }).click();
  await tellWindow(app, 'blur');
  await app.button('Stop and close').dblclick();
  await expect(app.page.getByText('Welcome to Tacit')).toBeVisible();
  expect(await notifications()).toHaveLength(3);
});

test('two projects named api are told apart in the sidebar, in search and in Usage Stats', async ({
  app,
  provider,
}) => {
  const released = {
    day: '2025-03-01',
    model: provider.model,
    project: 'api',
    purpose: 'chat',
    usage: { input: 900, output: 0, cached: 0, reasoning: 0 },
  };
  app.write(app.dataDir, { 'usage.jsonl': JSON.stringify(released) });
  const page = await app.start({ folder: app.path('billing', 'api') });
  await app.say('Where is the router?');
  await app.openFolder(app.path('shop', 'api'));
  await app.say('Move the router');
  await expect(page.locator('.project-row')).toHaveText(['api (shop)', 'api (billing)']);
  const matches = await app.request('chat.search', { query: 'router' });
  expect(matches.map(({ project }) => project).sort()).toEqual(['api (billing)', 'api (shop)']);

  await app.button('Usage Stats').click();
  await page.getByLabel('Period').selectOption('all');
  await inspect(app, 'usage-all-time', 'Largest: 900 tokens');
  await page.getByLabel('Group').selectOption('project');
  await expect(page.getByRole('rowheader')).toHaveText(['api', 'api (billing)', 'api (shop)']);
});
