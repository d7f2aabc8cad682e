import { expect, test } from 'vitest';
import { callTool, httpError } from '../../e2e/scripted-provider.ts';
import { listModels, testConnection } from './probe.ts';
import { connected } from './testing/connected.ts';

test('the test says that the model answered, and whether it takes tools', async () => {
  const { provider, connection } = await connected();
  expect((await testConnection(connection)).message).toMatch(
    /^Connected: scripted answered. It did not call/,
  );
  provider.chat.reply(httpError(400, 'scripted does not support tools'));
  expect((await testConnection(connection)).message).toMatch(/^Connected.*cannot use tools.*commands.$/);
});

test('the test and the list fail as a chat would', async () => {
  const { connection } = await connected({ key: 'not-the-key' }, { key: 'right' });
  await expect(testConnection(connection)).rejects.toThrow(/did not accept the API key/);
  await expect(listModels(connection)).rejects.toThrow(/did not accept the API key/);
});

test('models are listed in order', async () => {
  const { connection } = await connected({}, { models: ['small', 'large'] });
  expect(await listModels(connection)).toEqual(['large', 'small']);
});

test('where a server lists none, the user is told to type the name', async () => {
  const { connection } = await connected({}, { models: false });
  await expect(listModels(connection)).rejects.toThrow(/Type the model's name/);
});

test('the test makes a whole tool round trip and a second turn, counts each request, and finds the window', async () => {
  const pages = { '/v1/models': { data: [{ id: 'scripted', context_length: 64_000 }] } };
  const { provider, connection } = await connected({ preset: 'gemini' }, { strict: 'gemini', pages });
  provider.chat.reply(callTool('get_time'), 'It is noon.');
  const counted: unknown[] = [];

  expect(await testConnection(connection, { onUsage: (_, usage) => counted.push(usage?.input) })).toEqual({
    message: 'Connected: scripted called a tool and read its result.',
    window: 64_000,
  });
  expect(provider.requests[1]?.latest).toBe('12:00');
  expect(counted).toEqual([100, 100, 100]);
});

test("a server that refuses a tool's result is not called connected", async () => {
  const { provider, connection } = await connected();
  provider.chat.reply(callTool('get_time'), httpError(400, 'The template has no such role'));
  await expect(testConnection(connection)).rejects.toThrow(/no such role/);
});
