// Whole chats against a server that enforces each provider's rules.
import { describe, expect, test } from 'vitest';
import { httpError } from '../../e2e/scripted-provider.ts';
import { PRESETS, PROTOCOLS, presetById } from '../../shared/presets.ts';
import { connected } from '../model/testing/connected.ts';
import { chatIn } from './testing/chat.ts';
import { png } from './testing/images.ts';

const READ = { name: 'read_file', args: { path: 'a.txt' } };
const presets = PRESETS.map(({ id }) => id);

const serverOf = (preset: string, settings = {}) => connected({ preset, ...settings }, { strict: preset });

async function chatWith(server: Awaited<ReturnType<typeof connected>>) {
  const chat = await chatIn({ 'a.txt': 'The port is 4100.' });
  chat.user.model = server.model;
  return chat;
}

async function readingTurn(chat, { provider }, thought = 'I should read it first.') {
  provider.chat.reply(
    { reasoning: thought, calls: [READ, READ] },
    { text: 'Once more.', calls: [READ] },
    { reasoning: 'Now I know.', text: 'It is 4100.' },
  );
  expect(await chat.send('Which port?')).toBe('completed');
  expect(provider.chat.last().latest).toContain('The port is 4100.');
}

/** As a restart does: what is sent afterwards has been through the chat's file. */
const reopen = ({ items }) => items.splice(0, items.length, ...JSON.parse(JSON.stringify(items)));

test.each(presets)('%s takes two turns of tool calls, an extraction and a summary', async (preset) => {
  const model = preset === 'openrouter' ? 'anthropic/claude' : 'scripted';
  const server = await serverOf(preset, { model, effort: 'high' });
  const chat = await chatWith(server);
  await readingTurn(chat, server);
  reopen(chat);
  await readingTurn(chat, server);
  expect(await server.complete()).toBe('{"memory_changes":[]}');
  expect(await chat.compact()).toBe('completed');

  expect(server.provider.complaints).toEqual([]);
  expect(server.provider.summary.requests).toHaveLength(1);
  expect(chat.ofKind('notice')).toEqual([]);
  expect(chat.ofKind('assistant').at(-1)?.text).toBe('It is 4100.');
  expect(server.provider.requests.map(({ protocol }) => protocol)).toEqual(
    Array(8).fill(presetById(preset).protocol),
  );
});

test.each([
  ['gemini', /"thought_signature":"signed-/],
  ['openrouter', /"text":"I should read it first.","index":0,"signature":"signed-.*"reasoning.encrypted"/],
  ['openai', /"type":"reasoning".*"encrypted_content":"signed-.*"function_call"/],
  ['anthropic', /"thinking":"I should read it first.","signature":"signed-.*"tool_use"/],
  ['ollama', /"reasoning":"I should read it first."/],
  ['deepseek', /"It is 4100.","reasoning_content":"Now I know."/],
])('%s gets back what it sent, also after a restart', async (preset, sentBack) => {
  const server = await serverOf(preset);
  const chat = await chatWith(server);
  await readingTurn(chat, server);
  reopen(chat);
  await chat.send('Thanks.');
  expect(JSON.stringify(server.provider.chat.last().body)).toMatch(sentBack);
});

// Z.ai's one rule is about speed, which no real refusal would reveal.
test.each(presets.filter((preset) => !preset.startsWith('zai')))(
  '%s also works under "Other server", where its refusals are all that is known',
  async (preset) => {
    const server = await connected({}, { strict: preset });
    const chat = await chatWith(server);
    await readingTurn(chat, server);
    await readingTurn(chat, server);
  },
);

test('a chat passes through every provider, and each sees only its own state', async () => {
  const chat = await chatIn({ 'a.txt': 'The port is 4100.' });
  for (const preset of [
    'kimi',
    'anthropic',
    'mistral',
    'gemini',
    'openai',
    'deepseek',
    'openrouter',
    'groq',
  ]) {
    const server = await serverOf(preset);
    chat.user.model = server.model;
    await readingTurn(chat, server, `A thought of ${preset}.`);
    expect(server.provider.complaints).toEqual([]);
    expect(JSON.stringify(server.provider.requests[0]?.body)).not.toMatch(/signed-|A thought of/);
  }
});

test("another model on the same server gets none of the first one's state", async () => {
  const server = await serverOf('anthropic');
  const chat = await chatWith(server);
  await readingTurn(chat, server);
  chat.user.model = (await connected({ ...server.connection, model: 'larger' })).model;
  expect(await chat.send('Thanks.')).toBe('completed');
  expect(JSON.stringify(server.provider.chat.last().body)).not.toContain('signed-');
});

test.each(presets)(
  '%s goes on with a turn that was stored without state, with one id for every call',
  async (preset) => {
    const earlier = await connected();
    const chat = await chatWith(earlier);
    const step = { reasoning: 'Look.', calls: [{ ...READ, id: 'functions.read_file:0' }] };
    earlier.provider.chat.reply(step, step, httpError(402, 'Spent'));
    expect(await chat.send('Which port?')).toBe('failed');
    for (const item of chat.ofKind('assistant')) item.state = undefined;

    const server = await serverOf(preset, { effort: 'high' });
    chat.user.model = server.model;
    expect(await chat.retry()).toBe('completed');
    expect(server.provider.complaints).toEqual([]);
  },
);

test('thinking that the server no longer accepts is left out, and later thinking is sent again', async () => {
  const server = await serverOf('anthropic');
  const chat = await chatWith(server);
  await readingTurn(chat, server, 'An old thought.');
  for (const { state } of chat.ofKind('assistant')) {
    if (state?.data) state.data = JSON.parse(JSON.stringify(state.data).replace('signed-', 'stale-'));
  }
  await readingTurn(chat, server, 'A new thought.');

  expect(server.provider.complaints).toHaveLength(1);
  expect(JSON.stringify(server.provider.chat.last().body)).toMatch(/^(?!.*An old thought).*A new thought/);
});

describe('images', () => {
  test.each(['mistral', 'gemini', 'openai', 'anthropic'])(
    'reach %s, from the user and from a tool',
    async (preset) => {
      const server = await serverOf(preset);
      const chat = await chatWith(server);
      server.provider.chat.reply({ calls: [READ, READ] }, httpError(402, 'Spent'));
      await chat.send('', { images: [await chat.images.keep(png(), 'pasted')] });
      Object.assign(chat.ofKind('tool')[0] ?? {}, { images: [await chat.images.keep(png(9), 'read')] });

      expect(await chat.retry()).toBe('completed');
      expect(server.provider.chat.last().images).toEqual([
        png().toString('base64'),
        png(9).toString('base64'),
      ]);
      expect(server.provider.complaints).toEqual([]);
    },
  );

  test.each(PROTOCOLS)(
    'that a model cannot take are reported, and the chat goes on, in %s',
    async (protocol) => {
      const server = await connected({ protocol });
      const chat = await chatWith(server);
      server.provider.chat.always(({ images }) =>
        images.length > 0 ? httpError(500, 'image input is not supported') : 'OK.',
      );

      const images = [await chat.images.keep(png(), 'pasted')];
      expect(await chat.send('What is this?', { images })).toBe('completed');
      expect(await chat.send('Never mind.')).toBe('completed');
      expect(chat.ofKind('notice')).toMatchObject([
        { text: expect.stringContaining('cannot take the images') },
      ]);
      expect(server.provider.chat.last().text).toContain('An image was left out');
      expect(server.provider.requests).toHaveLength(3);
    },
  );
});
