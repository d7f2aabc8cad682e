import { renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { callTool } from '../../e2e/scripted-provider.ts';
import { placeItem } from '../../shared/chat.ts';
import { scene } from './testing/scene.ts';

const readA = callTool('read_file', { path: 'a.txt' });
const files = { 'a.txt': 'alpha' };

async function inMidTurn(options = {}, reply = readA) {
  const story = await scene({ files, ...options });
  const held = story.provider.chat.hold(reply);
  story.chat.send('Tidy the cart');
  await held.arrived;
  return { ...story, release: held.release };
}

test('messages sent during a turn reach the model at its next step, in order, with their memories', async () => {
  const facts = ['Prices are kept in cents'];
  const { chat, provider, release, extracted } = await inMidTurn({ facts });
  chat.send('Leave the prices alone');
  chat.send('And keep the exports');
  expect(chat.status().waiting).toHaveLength(2);
  release();
  await chat.idle();

  const [first, second] = provider.chat.requests;
  expect(provider.chat.requests).toHaveLength(2);
  expect(second.body.messages.slice(0, 2)).toEqual(first.body.messages);
  expect(second.body.messages.map(({ role }) => role).slice(2)).toEqual([
    'assistant',
    'tool',
    'assistant',
    'user',
  ]);
  expect(second.latest).toMatch(/Leave the prices alone\n\n.*And keep the exports/s);
  expect(chat.last('user').given).toBeDefined();
  expect(chat.status().waiting).toEqual([]);
  await extracted();
  const heard = provider.extraction.requests.map(({ text }) => text).join();
  expect(heard).toContain('Leave the prices alone');
});

test('a message that is taken back is never sent, and one that was sent cannot be taken back', async () => {
  const { chat, provider, release } = await inMidTurn();
  chat.send('Wrong idea');
  chat.send('Right idea');
  const [wrong, right] = chat.status().waiting;
  expect(chat.waiting.take(wrong.id)).toMatchObject([{ text: 'Wrong idea' }]);
  expect(chat.waiting.take(wrong.id)).toEqual([]);
  release();
  await chat.idle();
  expect(provider.chat.last().text).not.toContain('Wrong idea');
  expect(chat.waiting.take(right.id)).toEqual([]);
});

test('a message sent during the last step starts the next turn', async () => {
  const { chat, provider, release } = await inMidTurn({}, 'Done.');
  chat.send('Now the tests');
  release();
  await chat.idle();
  expect(provider.chat.last().latest).toBe('Now the tests');
  expect(chat.last('user').steering).toBeUndefined();
});

test('after Stop a waiting message is kept for the user, and is not sent', async () => {
  const { chat, provider } = await inMidTurn();
  chat.send('Not like that');
  await chat.stop();
  expect(provider.chat.requests).toHaveLength(1);
  expect(chat.waiting.take()).toMatchObject([{ text: 'Not like that' }]);
});

test('memory requests and a pause act before the next step, and /compact waits for the end', async () => {
  const { chat, provider, release, contents } = await inMidTurn();
  for (const text of ['remember that we deploy from staging', '/memory off', '/compact']) chat.send(text);
  release();
  await chat.idle();
  expect(await contents()).toEqual([expect.stringContaining('deploy from staging')]);
  expect(provider.chat.last().tools).not.toContain('recall');
  expect(provider.chat.last().latest).toContain('alpha');
  expect(chat.transcript.items().at(-1).kind).toBe('summary');
});

test('editing an earlier message goes on from there, and keeps what followed out of the model’s sight', async () => {
  const stored = [];
  const { newChat, provider } = await scene();
  const chat = newChat({ onItem: (item, beforeId) => placeItem(stored, item, beforeId) });
  provider.chat.reply('First answer', 'Second answer', 'Third answer');
  await chat.say('one');
  await chat.say('two');
  const { id } = chat.last('user');
  await chat.say('remember that we deploy from staging');
  await chat.say('three');

  chat.edit(id, 'two, but better');
  await chat.idle();
  expect(
    provider.chat
      .last()
      .body.messages.slice(1)
      .map(({ content }) => content),
  ).toEqual(['one', 'First answer', 'two, but better']);
  expect(JSON.stringify(chat.last('set-aside'))).toContain('Third answer');
  expect(chat.transcript.items().some((item) => item.receipt?.type === 'changes')).toBe(true);
  expect(stored).toEqual(chat.transcript.items());
  expect(() => chat.edit(id, 'again')).toThrow('no longer part of this chat');
});

test('Retry still answers a failed message after a command, but not in a folder that has gone', async () => {
  const { chat, provider, folder } = await scene();
  provider.chat.reply({ status: 400, body: { error: { message: 'No.' } } });
  await chat.say('Tidy the cart');
  await chat.say('/memory');

  renameSync(folder, `${folder}-moved`);
  expect(() => chat.retry()).toThrow('is gone');
  renameSync(`${folder}-moved`, folder);
  chat.retry();
  await chat.idle();
  expect(provider.chat.last().latest).toBe('Tidy the cart');
});

test('a message sent while the chat is summarised goes with the very next request', async () => {
  const { chat, provider } = await scene({ memory: false, window: 8_000 });
  const held = provider.summary.hold('So far, so good.');
  void held.arrived.then(() => {
    chat.send('Keep the exports');
    held.release();
  });
  let asked = 0;
  while (!chat.last('summary')) {
    asked = provider.chat.requests.length;
    await chat.say('word '.repeat(1_000));
  }
  expect(provider.chat.requests.slice(asked).map(({ latest }) => latest)).toEqual([
    expect.stringContaining('Keep the exports'),
  ]);
});

test('editing a message that a summary covers takes the summary away too', async () => {
  const { chat, provider } = await scene({ memory: false });
  await chat.say('Use tabs');
  await chat.say('Use a loop');
  const message = chat.last('user');
  provider.summary.reply('They want a loop.');
  await chat.say('/compact');
  chat.edit(message.id, 'Use reduce');
  await chat.idle();
  expect(provider.chat.last().text).toMatch(/Use tabs.*Use reduce/s);
  expect(provider.chat.last().text).not.toContain('a loop');
});
