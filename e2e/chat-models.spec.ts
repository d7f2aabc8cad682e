import type { App } from './app.ts';
import { expect, test } from './fixtures.ts';
import { callTool, type Provider, startProvider } from './scripted-provider.ts';

function addProfile(app: App, preset: string, { baseUrl, model }: Provider): Promise<void> {
  const profile = { id: preset, name: preset, preset, baseUrl, model, window: 64_000 };
  return app.request('profile.save', { profile, key: 'a-key', keyStorage: 'file' });
}

const picker = (app: App) => app.page.getByRole('combobox', { name: 'Model', exact: true });
const effort = (app: App) => app.page.getByRole('combobox', { name: 'Reasoning effort' });

test('one chat crosses the three protocols, and keeps its choice over a restart', async ({ app }) => {
  const presets = ['deepseek', 'anthropic', 'openai'];
  const servers = await Promise.all(presets.map((strict) => startProvider({ strict })));
  await app.start();
  for (const [index, server] of servers.entries()) {
    await addProfile(app, presets[index], server);
    await picker(app).selectOption({ label: `scripted · ${presets[index]}` });
    await effort(app).selectOption('high');
    server.chat.reply({ ...callTool('list_files', {}), reasoning: 'Let me look.' }, `Reply ${index}.`);
    await app.say(`Message ${index}`);
    expect(server.complaints).toEqual([]);
  }
  expect(servers.map(({ chat }) => chat.last().protocol)).toEqual(['chat', 'anthropic', 'responses']);

  await app.restart();
  await app.say('Still there?');
  expect(servers[2].chat.last().text).toMatch(/Reply 0.*Reply 1.*Reply 2.*Still there/s);
  expect(servers[2].chat.last().body).toMatchObject({ reasoning: { effort: 'high' } });
  await app.newChat();
  await expect(picker(app)).toHaveValue('openai');
  await expect(effort(app)).toHaveValue('high');
  await Promise.all(servers.map((server) => server.close()));
});

test("two chats run side by side, one on the environment's model and one on another of a profile's", async ({
  app,
  provider,
}) => {
  const other = await startProvider({ models: ['scripted', 'gpt-4.1', 'small'] });
  const page = await app.start();
  await addProfile(app, 'custom', other);
  await picker(app).selectOption({ label: 'scripted · Environment' });
  const held = provider.chat.hold('From the environment.');
  await app.send('The first chat');
  await held.arrived;

  await app.newChat();
  await picker(app).selectOption('custom');
  await picker(app).selectOption({ label: 'Another model of custom…' });
  await page.getByRole('option', { name: 'gpt-4.1' }).click();
  await app.button('Use in this chat').click();
  await expect(effort(app)).toHaveCount(0);
  await app.say('The second chat');
  held.release();
  expect(other.chat.requests.map(({ body }) => body.model)).toEqual(['gpt-4.1']);
  expect((await app.request('app.state', {})).settings.profiles).toMatchObject([{ model: 'scripted' }]);

  await app.request('profile.delete', { profileId: 'custom' });
  await expect(picker(app).locator(':checked')).toHaveText('Choose a model');
  await app.say('Go on');
  await expect(page.getByText('so it goes on with scripted on this machine')).toBeVisible();
  await other.close();
});
