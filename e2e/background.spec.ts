import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isRunning } from '../main/platform/testing/processes.ts';
import { expect, test } from './fixtures.ts';
import { callTool } from './scripted-provider.ts';

const SERVER =
  'echo $$ > pid; echo Listening; until [ -f request ]; do sleep 0.1; done; echo GET /; sleep 300';

async function startServer(app, provider) {
  provider.chat.reply(callTool('run_command', { command: SERVER, background: true }), 'It is up.');
  await app.send('Start the server');
  await expect(app.approval).toContainText('in the background');
  await app.button('Allow').click();
  await expect(app.page.getByText('It is up.')).toBeVisible();
  await app.idle();
  const pidFile = join(app.folder, 'pid');
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8')).toBeTruthy();
  const pid = readFileSync(pidFile, 'utf8');
  expect(isRunning(pid)).toBe(true);
  return () => isRunning(pid);
}

test('a server is listed above the composer with its live output, until the user stops it', async ({
  app,
  provider,
}) => {
  const page = await app.start();
  const running = await startServer(app, provider);
  const strip = page.getByRole('region', { name: 'Background commands' });
  await strip.getByText('Running').click();
  await expect(strip.locator('pre')).toHaveText('Listening');
  app.write(app.folder, { request: '' });
  await expect(strip.locator('pre')).toContainText('GET /');

  await strip.getByRole('button', { name: /^Stop/ }).dblclick({ delay: 100 });
  await expect(strip.getByText('Stopped', { exact: true })).toBeVisible();
  await expect.poll(running).toBe(false);
  await strip.getByRole('button', { name: /^Dismiss/ }).click();
  await expect(strip).toBeHidden();
});

const ENDINGS = {
  'its chat is deleted': async (app) => app.request('chat.delete', { chatId: (await app.selectedChat()).id }),
  'the app quits': (app) => app.quit(),
  'the app crashes': (app) => app.crash(),
};

for (const [name, end] of Object.entries(ENDINGS)) {
  test(`a background command ends when ${name}`, async ({ app, provider }) => {
    await app.start();
    const running = await startServer(app, provider);
    await end(app);
    await expect.poll(running).toBe(false);
  });
}
