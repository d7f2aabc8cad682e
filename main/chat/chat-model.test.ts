import { expect, test } from 'vitest';
import { effortsOfModel } from '../../shared/model-choice.ts';
import { connectionTo, openProvider, scene } from './testing/scene.ts';

/** The default profile `first`, and `second` on another server. */
async function twoProfiles() {
  const setting = await scene();
  const other = await openProvider();
  setting.connections.chat.id = 'first';
  setting.connections.all.push({ ...connectionTo(other, 9_000), id: 'second', effort: 'high' });
  return { ...setting, other };
}

test("a turn is extracted and summarised by its chat's own model, also one that no profile names", async () => {
  const { chat, provider, other, extracted } = await twoProfiles();
  chat.setModel({ profileId: 'second', model: 'small', effort: 'low' });
  await chat.say('We deploy from the release branch on Fridays');
  await extracted();
  await chat.say('/compact');

  expect(other.chat.last().body).toMatchObject({ model: 'small', reasoning_effort: 'low' });
  expect([other.extraction.last().body.model, other.summary.last().body.model]).toEqual(['small', 'small']);
  expect(provider.requests).toEqual([]);
});

test("the meter follows the choice, and a chat can go without its profile's effort", async () => {
  const { chat, other } = await twoProfiles();
  await chat.say('Hello');
  chat.setModel({ profileId: 'second', effort: null });
  expect(chat.status().context.window).toBe(9_000);
  await chat.say('Again');
  expect(other.chat.last().body).not.toHaveProperty('reasoning_effort');
});

test('when its profile is deleted, a chat goes on with a default on this machine, and says so once', async () => {
  const { chat, provider, connections } = await twoProfiles();
  chat.setModel({ profileId: 'second' });
  connections.all.pop();
  await chat.say('Hello');
  await chat.say('Again');

  expect(provider.chat.requests).toHaveLength(2);
  expect(chat.transcript.items().filter(({ kind }) => kind === 'notice')).toMatchObject([
    { text: expect.stringContaining('goes on with scripted on this machine') },
  ]);
});

test.each(['chosen', 'the default'])(
  'a deleted profile that was %s gives way to no hosted one unasked',
  async (how) => {
    const { chat, project, connections, other } = await twoProfiles();
    const asked = [];
    project.host.fetch = (url, init) => {
      if (String(url).startsWith('http://127.0.0.1')) return fetch(url, init);
      asked.push(url);
      throw new Error('This test has no hosted model.');
    };
    project.host.settings().memory = false;
    if (how === 'chosen') chat.setModel({ profileId: 'first' });
    await chat.say('Hello');
    connections.chat = {
      id: 'hosted',
      preset: 'custom',
      baseUrl: 'https://models.invalid/v1',
      model: 'big',
      window: 9_000,
    };
    connections.all[0] = connections.chat;
    await chat.say('Something private');
    await chat.say('/compact');

    expect(chat.last('notice')).toMatchObject({
      level: 'error',
      text: expect.stringContaining('nothing was sent'),
    });
    chat.setModel({ profileId: 'second' });
    chat.retry();
    await chat.idle();
    expect(other.chat.last().latest).toContain('Something private');
    expect(asked).toEqual([]);
  },
);

test.each([
  ['openai', 'gpt-4.1', []],
  ['openai', 'gpt-5-mini', ['minimal', 'low', 'medium', 'high']],
  ['openrouter', 'openai/gpt-5.1', ['none', 'low', 'medium', 'high']],
  ['groq', 'openai/gpt-oss-120b', ['low', 'medium', 'high']],
  ['mistral', 'a-new-model', ['none', 'high']],
])('on %s, %s is offered the efforts %j', (preset, model, efforts) => {
  expect(effortsOfModel({ preset, model })).toEqual(efforts);
});
