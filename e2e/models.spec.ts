import { expect, test } from './fixtures.ts';
import { callTool, startProvider } from './scripted-provider.ts';

test("Test's answer is dropped when the key changes while it waits, and its requests are counted", async ({
  app,
  provider,
}) => {
  const page = await app.start();
  await app.fillProfile({ ...provider, key: 'first-key' });
  const held = provider.chat.hold('OK.');
  await app.button('Test').click();
  await held.arrived;
  await page.getByLabel('API key').fill('second-key');
  held.release();
  await expect(page.getByText('Waiting for an answer…')).toHaveCount(0);
  await expect(page.getByText(/^Connected/)).toHaveCount(0);

  provider.chat.reply(callTool('get_time'));
  await app.button('Test').click();
  await expect(page.getByText('Connected: scripted called a tool and read its result.')).toBeVisible();
  expect(await app.request('usage.rows', {})).toMatchObject([{ project: 'Connection tests', requests: 4 }]);
});

test('a key that was kept until quitting is shown as missing after a restart', async ({ app, provider }) => {
  await app.start();
  await app.fillProfile(provider);
  await app.button('Save').click();
  await expect(app.page.getByText('In use')).toBeVisible();
  const [profile] = (await app.request('app.state', {})).settings.profiles;
  await app.request('profile.save', { profile, key: 'a-key', keyStorage: 'session' });
  await expect(app.page.getByText('The API key is missing')).toHaveCount(0);

  await app.restart();
  await app.button('Settings').click();
  await app.page.getByRole('tab', { name: 'Models' }).click();
  await expect(app.page.getByText('The API key is missing: it was kept only until you quit')).toBeVisible();
});

test("a profile's protocol and effort reach the server, and its window comes from there", async ({ app }) => {
  const pages = { '/v1/models': { data: [{ id: 'scripted', max_input_tokens: 64_000 }] } };
  const provider = await startProvider({ strict: 'anthropic', pages });
  const page = await app.start();
  await app.fillProfile(provider);
  await page.getByLabel('Context window').fill('');
  await page.getByLabel('Protocol').selectOption('anthropic');
  await page.getByLabel('Reasoning effort').selectOption('high');
  await app.button('Save').click();
  await expect(page.getByText('automatic window')).toBeVisible();
  await app.newChat();
  await app.say('Hello');

  expect(provider.chat.last().body).toMatchObject({ output_config: { effort: 'high' } });
  expect((await app.selectedChat()).context?.window).toBe(64_000);
  await provider.close();
});
