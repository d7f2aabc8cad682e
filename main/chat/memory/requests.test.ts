import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { memoryChanges } from '../../../e2e/scripted-provider.ts';
import { everythingIn } from '../../platform/testing/folders.ts';
import { scene } from '../testing/scene.ts';

const messages = JSON.parse(
  readFileSync(new URL('../../memory/intents/fixtures/messages.json', import.meta.url), 'utf8'),
);

describe('with no model connected', () => {
  test.each(messages.cases)('$intent: $message', async ({ message, intent, saves, removes }) => {
    const { chat, contents, extracted } = await scene({ facts: messages.store, model: false });
    await chat.say(message);
    await extracted();

    const now = await contents();
    expect(now.filter((text) => !messages.store.includes(text))).toEqual(
      saves ? [expect.stringContaining(saves)] : [],
    );
    expect(messages.store.filter((text) => !now.includes(text))).toEqual(
      removes ? [expect.stringContaining(removes)] : [],
    );
    if (intent === 'list') expect(chat.last('receipt').receipt.refs).toHaveLength(messages.store.length);
  });

  test('any other message is answered with the memories that bear on it, and no reply', async () => {
    const { chat } = await scene({ facts: ['We deploy from staging', 'Prices are in cents'], model: false });
    await chat.say('which branch do we deploy from?');

    const answer = chat.transcript.items().find((item) => item.receipt?.type === 'no-model');
    expect(answer.receipt.refs).toEqual([{ scope: 'project', id: expect.stringContaining('deploy') }]);
    expect(chat.last('assistant')).toBeUndefined();
  });

  test('the on-device rules keep what is stated plainly, in time for the next message', async () => {
    const { chat } = await scene({ model: false });
    await chat.say('From now on, run migrations with make db.');
    await chat.say('what do you remember?');

    expect(chat.last('receipt').receipt.refs).toMatchObject([{ id: expect.stringContaining('make-db') }]);
  });
});

const sentTo = (provider) => provider.chat.last().body.messages.filter(({ role }) => role === 'user');

test('a message that is only a request is answered without the model', async () => {
  const { chat, provider } = await scene();
  await chat.say('remember that we deploy from staging');
  await chat.say('what do you remember?');
  expect(provider.requests).toEqual([]);
});

describe.each([
  ['Keep in mind that qty can be zero. Fix total().', 'qty can be zero.'],
  ['Remember that the API returns cents, so divide by 100 in total()', 'the API returns cents'],
  ['Remember: always squash!\n\nThe rest of your list looks right. Go ahead.', 'always squash!'],
])('%j', (message, fact) => {
  test('saves the fact alone, and the model gets the whole message', async () => {
    const { chat, provider, contents } = await scene();
    await chat.say(message);
    expect(sentTo(provider)).toMatchObject([{ content: expect.stringContaining(message) }]);
    expect(await contents()).toEqual([fact]);
  });

  test('reaches the model whole with memory off', async () => {
    const { chat, provider } = await scene({ memory: false });
    await chat.say(message);
    expect(sentTo(provider)).toMatchObject([{ content: expect.stringContaining(message) }]);
    expect(chat.last('receipt').receipt.type).toBe('memory-off');
  });
});

describe('"forget the migrations" may mean "set them aside"', () => {
  const facts = ['Never edit old migrations'];
  const offersIn = (chat) => chat.transcript.items().filter((item) => item.receipt?.type === 'forget-which');

  test('so it goes to the model, and a match is one click away', async () => {
    const { chat, provider, contents } = await scene({ facts });
    await chat.say('Forget the migrations.');
    expect(sentTo(provider)).toMatchObject([{ content: expect.stringContaining('Forget the migrations.') }]);
    expect(await contents()).toEqual(facts);

    const [{ id, receipt }] = offersIn(chat);
    await chat.act(id, { type: 'forget', refs: receipt.candidates });
    expect(await contents()).toEqual([]);
  });

  test('so the model cannot erase the match either', async () => {
    const { chat, provider, contents } = await scene({ facts });
    provider.chat.reply({ calls: [{ name: 'forget', args: { query: 'migrations' } }] });
    await chat.say('Forget the migrations.');
    expect(chat.last('tool').output).toContain('asking the user');
    expect(await contents()).toEqual(facts);
  });

  test.each([true, false])('and is ordinary chat with no match (memory on: %s)', async (memory) => {
    const { chat, provider } = await scene({ facts, memory });
    await chat.say('ok forget the build');
    expect(sentTo(provider)).toHaveLength(1);
    expect(chat.transcript.items().filter(({ kind }) => kind === 'receipt')).toEqual([]);
  });
});

test('"actually, forget that" offers what was just saved, and otherwise goes to the model', async () => {
  const { chat, provider, contents } = await scene({ facts: ['Tests need the VPN'] });
  await chat.say('remember that we deploy from staging');
  await chat.say('actually, forget that');
  expect(await contents()).toHaveLength(2);
  await chat.say('1');
  expect([await contents(), provider.requests]).toEqual([['Tests need the VPN'], []]);

  await chat.say('actually, forget that');
  expect(sentTo(provider)).toHaveLength(1);
});

test('a topic with no match is named, since other things are remembered', async () => {
  const { chat } = await scene({ facts: ['Tests need the VPN'] });
  await chat.say('what do you remember about kubernetes?');
  expect(chat.last('receipt').receipt).toMatchObject({ type: 'list', total: 0, topic: 'kubernetes' });
});

test('what follows a "forget" in the same message is extracted, and the forgotten words are not', async () => {
  const { chat, provider, contents, extracted } = await scene({
    facts: ['We deploy from the staging branch'],
  });
  const quote = 'always deploy from the release branch';
  provider.extraction.reply(memoryChanges({ action: 'add', type: 'project', content: quote, quote }));
  await chat.say(`Forget that we deploy from staging. Then ${quote}, and update the script.`);
  await extracted();

  expect(provider.extraction.last().text).not.toContain('deploy from staging');
  expect(await contents()).toEqual([quote]);
});

test('Undo takes back a save, and brings back what was forgotten', async () => {
  const { chat, contents } = await scene({ facts: ['Tests need the VPN'] });
  await chat.say('remember that we deploy from staging');
  await chat.click({ type: 'undo', index: 0 });
  await chat.say('forget the VPN one');
  expect(await contents()).toEqual([]);

  await chat.click({ type: 'undo' });
  expect(await contents()).toEqual(['Tests need the VPN']);
  await expect(chat.click({ type: 'undo' })).rejects.toThrow('no longer offers');
});

test('an unclear forget asks which, and takes a number for an answer', async () => {
  const { chat, contents } = await scene({
    facts: ['Unit tests run with vitest', 'Browser tests need the VPN'],
  });
  await chat.say('forget what I said about tests');
  expect(await contents()).toHaveLength(2);

  const { candidates } = chat.last('receipt').receipt;
  await chat.say(String(candidates.findIndex(({ id }) => id.includes('vpn')) + 1));
  expect(await contents()).toEqual(['Unit tests run with vitest']);
});

test('"forget everything" asks first and leaves personal memories alone', async () => {
  const { chat, contents } = await scene({ facts: ['We deploy from staging'] });
  await chat.say('in all my projects, remember that I prefer tabs');
  await chat.say('forget everything');
  await chat.say('no');
  expect(await contents()).toHaveLength(2);

  await chat.say('forget everything');
  await chat.click({ type: 'confirm' });
  expect(await contents()).toEqual([expect.stringContaining('tabs')]);
});

test('"forget everything" also erases what only the history holds', async () => {
  const { chat, project, home } = await scene({ facts: ['Builds run on walrus'], model: false });
  rmSync((await project.memory()).all()[0].file);
  await chat.say('forget everything');
  expect(chat.last('receipt').receipt.count).toBe(1);

  await chat.say('yes');
  expect(everythingIn(home)).not.toContain('walrus');
});

test('a "yes" erases nothing when there was nothing to ask about', async () => {
  const { chat, newChat, contents } = await scene({ model: false });
  await chat.say('forget everything');
  await newChat().say('remember that we deploy from staging');
  await chat.say('yes');

  expect(await contents()).toHaveLength(1);
});

test('Undo for all brings back the others when one has been said again', async () => {
  const facts = ['Tests need the VPN', 'Prices are in cents', 'Refunds take five days'];
  const { chat, contents } = await scene({ facts, model: false });
  await chat.say('forget everything');
  await chat.say('yes');
  const { id } = chat.last('receipt');
  await chat.say('/remember Prices are in cents');
  await chat.act(id, { type: 'undo' });

  expect((await contents()).sort()).toEqual(facts.toSorted());
});

test.each([
  'We deploy from staging',
  'The runbook is in the wiki',
  'That thing about the cache is fixed',
  'My name for it is the gateway',
  '发布前先跑单元测试',
])('/forget takes the id of "%s", though another memory holds its words', async (fact) => {
  const { chat, project, contents } = await scene({ facts: [fact, `${fact}, 2 of 3`], model: false });
  const { id } = (await project.memory()).all().find(({ content }) => content === fact);
  await chat.say(`/forget ${id}`);

  expect(await contents()).toEqual([`${fact}, 2 of 3`]);
});

test('facts that only the history holds are offered, and can be forgotten', async () => {
  const { chat, project, home } = await scene({ facts: ['Builds run on walrus', 'Backups go to walrus'] });
  const engine = await project.memory();
  for (const memory of [...engine.all()]) await engine.edits.remove(memory);
  await chat.say('forget what I said about walrus');
  const { candidates } = chat.last('receipt').receipt;
  expect(candidates.map((ref) => engine.get(ref).content)).toHaveLength(2);

  await chat.click({ type: 'forget', refs: candidates });
  expect(everythingIn(home)).not.toContain('walrus');
});

test('a secret is refused with the reason, and is kept nowhere', async () => {
  const { chat, home, provider } = await scene({ facts: ['We deploy from staging'] });
  await chat.say('remember that the database password is hunter2-not-real');
  expect(chat.last('notice').text).toMatch(/Not saved.*password/);

  await chat.say('and what now?');
  const everywhere = everythingIn(home) + JSON.stringify([chat.transcript.items(), provider.requests]);
  expect(everywhere).not.toContain('hunter2');
});

test('a store that cannot be written gives a visible "not saved"', async () => {
  const { chat, home } = await scene();
  writeFileSync(join(home, '.zcode'), 'a file where the directory should be');
  await chat.say('remember that we deploy from staging');

  expect(chat.last('notice')).toMatchObject({
    level: 'error',
    text: expect.stringMatching(/Not saved.*\.zcode/),
  });
  expect(chat.last('receipt')).toBeUndefined();
});

describe('a "remember" that resembles a stored memory', () => {
  const facts = ['We deploy from the staging branch'];

  test('is saved, and offers to replace the older one', async () => {
    const { chat, contents } = await scene({ facts, model: false });
    await chat.say('remember that we deploy from the release branch');
    expect(await contents()).toHaveLength(2);

    await chat.click({ type: 'replace', ref: chat.last('receipt').receipt.similar[0] });
    expect(await contents()).toEqual([expect.stringContaining('release')]);
  });

  test('takes the replaced one along when it is forgotten, though a newer one is alike too', async () => {
    const { chat, home } = await scene({ facts, model: false });
    await chat.say('remember that we deploy from the release branch');
    const { id, receipt } = chat.last('receipt');
    await chat.say('remember that we deploy docs from the pages branch');
    await chat.act(id, { type: 'replace', ref: receipt.similar[0] });
    await chat.say('forget the release branch one');

    expect(everythingIn(home)).not.toContain('staging');
  });

  test('is settled by the model when there is one', async () => {
    const { chat, contents, provider, project, extracted } = await scene({ facts });
    const [{ id }] = (await project.memory()).all();
    provider.extraction.reply(
      memoryChanges({ action: 'delete', id, quote: 'we deploy from the release branch' }),
    );
    await chat.say('remember that we deploy from the release branch');
    await extracted();

    expect(await contents()).toEqual([expect.stringContaining('release')]);
  });
});

test('a double click on Forget, and on its Undo, acts once each', async () => {
  const facts = ['End-to-end tests need the VPN', 'Unit tests run with pnpm'];
  const { chat, contents } = await scene({ facts });
  await chat.say('/forget tests');
  const forget = { type: 'forget', refs: chat.last('receipt').receipt.candidates };

  await Promise.all([chat.click(forget), chat.click(forget)]);
  expect(await contents()).toEqual([]);
  await Promise.all([chat.click({ type: 'undo' }), chat.click({ type: 'undo' })]);

  expect((await contents()).sort()).toEqual(facts);
});

test('"forget everything" counts the proposals that would go too', async () => {
  const { chat } = await scene();
  const { extraction } = await chat.project.memory();
  const turn = { user: 'Pick a queue', assistant: 'RabbitMQ.', startedAt: new Date().toISOString() };
  await extraction.suggest({ action: 'add', type: 'project', content: 'We use RabbitMQ', quote: '' }, turn);

  await chat.say('forget everything');
  expect(chat.last('receipt').receipt).toMatchObject({ count: 0, proposals: 1 });
  await chat.say('yes');
  expect(await extraction.proposals()).toEqual([]);

  await chat.click({ type: 'undo' });
  expect(await extraction.proposals()).toHaveLength(1);
});
