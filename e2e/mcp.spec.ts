import { testServer } from '../main/agent/mcp/testing/entry.ts';
import { everythingIn } from '../main/platform/testing/folders.ts';
import { isRunning } from '../main/platform/testing/processes.ts';
import { expect, test } from './fixtures.ts';
import { callTool } from './scripted-provider.ts';

const TOKEN = 'open-sesame';

test("servers from the project's file and from Settings are agreed to, used, mended and ended", async ({
  app,
  provider,
}) => {
  const offer = (...args) =>
    app.write(app.folder, { '.mcp.json': JSON.stringify({ mcpServers: { repo: testServer(...args) } }) });
  async function use(tool, args = {}) {
    provider.chat.reply(callTool(tool, args), 'Done.');
    await app.send(`Use ${tool}`);
    await expect(app.approval).toContainText(JSON.stringify(args));
    await app.button('Allow').click();
    await app.idle();
    return provider.chat.last().latest;
  }

  offer('first');
  let page = await app.start();
  await expect(page.getByText(/server\.mjs"? first/)).toBeVisible();
  await app.say('Hello');
  expect(provider.chat.last().tools.join()).not.toContain('mcp__');
  await app.button('Use this server').dblclick();
  await use('mcp__repo__write', { path: 'notes.txt' });
  await expect(app.button('Undo changes')).toBeVisible();

  const repoPid = await use('mcp__repo__pid');
  offer('second');
  await expect(page.getByText(/server\.mjs"? second/)).toBeVisible();
  await expect.poll(() => isRunning(repoPid)).toBe(false);
  await app.button('Do not use it').click();
  await expect(app.button('Use this server')).toBeHidden();

  const { command, args } = testServer();
  const line = `"${command}" "${args[0]}"`;
  await app.openSettings('Connections');
  await app.button('Add a server').click();
  await page.getByLabel('Name', { exact: true }).fill('mine');
  await page.getByLabel('Command or URL').fill(`${line} broken`);
  await page.getByLabel('Environment variables').fill(`TOKEN=${TOKEN}`);
  await app.button('Save').click();
  await expect(page.getByText(/exited with code 3.*Out of cheese with \[hidden\]/s)).toBeVisible();
  await app.button('Edit mine').click();
  await page.getByLabel('Command or URL').fill(line);
  await app.button('Save').click();
  await expect(page.getByText('Ready with 12 tools')).toBeVisible();
  await app.button('Restart').dblclick();
  expect(JSON.stringify(await app.request('app.state', {}))).not.toContain(TOKEN);
  expect(everythingIn(app.dataDir)).not.toContain(TOKEN);

  await app.newChat();
  expect(await use('mcp__mine__env', { name: 'TOKEN' })).toBe(TOKEN);
  const pid = await use('mcp__mine__pid');
  await app.crash();
  await expect.poll(() => isRunning(pid)).toBe(false);

  page = await app.start();
  await expect(app.composer).toBeVisible();
  await expect(app.button('Use this server')).toBeHidden();
  await app.openSettings('Connections');
  await expect(app.button('Use this server')).toBeVisible();
  await app.button('Delete mine').click();
  await app.button('Delete').click();
  await expect(app.button('Edit mine')).toBeHidden();
  app.write(app.folder, { '.mcp.json': '{' });
  await expect(page.getByText(/Could not read .*\.mcp\.json/)).toBeVisible();
});
