import { expect, test } from 'vitest';
import { callTool, httpError, memoryChanges } from '../../../e2e/scripted-provider.ts';
import { add, connectionTo, openProvider, scene } from '../testing/scene.ts';

const REASON = 'never use pip here, we use uv';
const install = callTool('run_command', { command: 'pip install requests' });
const asked = (provider) => provider.extraction.requests.map(({ text }) => /<user>\n(.*)\n/.exec(text)[1]);

async function deny(chat, reason = REASON) {
  await expect.poll(() => chat.status().activity).toBe('needs-approval');
  chat.approve(chat.last('tool').id, { choice: 'deny', reason });
}

async function stopped(chat, provider, text) {
  const held = provider.chat.hold('Working');
  chat.send(text);
  await held.arrived;
  await chat.stop();
}

test("a denial's reason is saved, and the denied command is context that cannot be quoted", async () => {
  const { storedChat, provider, contents, extracted } = await scene();
  const chat = storedChat();
  provider.chat.reply(install, 'I will use uv.');
  provider.extraction.always(
    memoryChanges(
      add('Never use pip here, we use uv', REASON),
      add('pip install requests', 'pip install requests'),
    ),
  );
  chat.send('Add the dependency');
  await deny(chat);
  await chat.idle();
  await extracted();

  expect(await contents()).toEqual(['Never use pip here, we use uv']);
  expect(provider.extraction.last().text).toMatch(/<assistant>\n.*denying.*pip install requests/);
});

test.each([REASON, 'remember that we always use uv here'])(
  'the on-device rules hear “%s” too',
  async (reason) => {
    const { storedChat, provider, contents, extracted } = await scene({ extractor: 'on-device' });
    const chat = storedChat();
    provider.chat.reply(install);
    chat.send('Add the dependency');
    await deny(chat, reason);
    await chat.idle();
    await extracted();

    expect((await contents()).join()).toContain('uv');
  },
);

test('a stopped turn is heard when the chat goes on, by the provider that it was said to', async () => {
  const { chat, provider, connections, extracted } = await scene();
  provider.extraction.always(memoryChanges(add('Prices are in cents', 'prices are in cents')));
  await stopped(chat, provider, 'Fix the total, prices are in cents');
  await extracted();
  expect(asked(provider)).toEqual([]);

  const other = await openProvider();
  connections.chat = connectionTo(other);
  connections.all.push(connections.chat);
  await chat.say('Look at the cart instead');
  await chat.close();
  await extracted();

  expect(asked(provider)).toEqual(['Fix the total, prices are in cents']);
  expect(asked(other)).toEqual(['Look at the cart instead']);
  const items = chat.transcript.items();
  const receipt = items.findIndex((item) => item.receipt?.outcome.changes.length);
  expect(items[receipt].turnId).toBe(items[0].id);
  expect(items[receipt + 1].text).toBe('Look at the cart instead');
});

test('a failed turn is heard when the chat closes, and a later Retry adds only what is new', async () => {
  const { storedChat, provider, extracted } = await scene();
  const chat = storedChat();
  provider.chat.reply(httpError(400, 'Bad request'), install);
  await chat.say('Add the dependency');
  await Promise.all([chat.close(), chat.close()]);
  chat.retry();
  await deny(chat);
  await chat.idle();
  await extracted();

  expect(asked(provider)).toEqual(['Add the dependency', REASON]);
});

test('a pause during or after a stopped turn leaves nothing to hear', async () => {
  const { storedChat, provider, extracted } = await scene();
  const chat = storedChat();
  await stopped(chat, provider, 'Fix the total, prices are in cents');
  await chat.say('/memory off');
  await chat.say('/memory on');
  provider.chat.reply(install);
  chat.send('Add the dependency');
  await expect.poll(() => chat.status().activity).toBe('needs-approval');
  await chat.setMemory(false);
  await deny(chat);
  await chat.setMemory(true);
  await chat.idle();
  await chat.close();
  await extracted();

  expect(asked(provider)).toEqual([]);
});

test('a message that was edited away is not heard', async () => {
  const { chat, provider, extracted } = await scene();
  await stopped(chat, provider, 'Prices are in dollars');
  chat.edit(chat.last('user').id, 'Prices are in cents');
  await chat.idle();
  await extracted();

  expect(asked(provider)).toEqual(['Prices are in cents']);
});

test("`remember` can quote the turn's first message after steering, and a denial's reason", async () => {
  const { storedChat, provider, contents } = await scene({ saveMode: 'when-told' });
  const chat = storedChat();
  const remember = (words) => ({ name: 'remember', args: { content: words, quote: words } });
  provider.chat.reply(install, { calls: [remember('los precios van en céntimos'), remember(REASON)] });
  chat.send('Recuerda que los precios van en céntimos');
  await expect.poll(() => chat.status().activity).toBe('needs-approval');
  chat.send('and be quick');
  await deny(chat);
  await chat.idle();

  expect((await contents()).sort()).toEqual(['los precios van en céntimos', REASON]);
});
