import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { callTool, httpError, memoryChanges } from '../../e2e/scripted-provider.ts';
import { commitAll, everythingIn, git } from '../platform/testing/folders.ts';
import { add, connectionTo, openProvider, scene } from './testing/scene.ts';

const filler = (count) =>
  Array.from({ length: count }, (_, n) => `Service number ${n} listens on port ${5000 + n}`);

test('extraction never holds up the next message, and its receipt goes under its own turn', async () => {
  const { chat, provider, extracted } = await scene();
  const reply = memoryChanges(add('The dev port is 4100', 'the dev port is 4100'));
  const held = provider.extraction.hold(reply);
  provider.extraction.always(reply);
  await chat.say('by the way, the dev port is 4100');
  await held.arrived;
  await chat.say('thanks');
  held.release();
  await extracted();

  expect(chat.transcript.items().map(({ kind }) => kind)).toEqual([
    'user',
    'assistant',
    'receipt',
    'user',
    'assistant',
  ]);
  expect(chat.last('receipt').receipt.outcome.changes).toMatchObject([{ action: 'saved' }]);
});

test('on a server with one slot, the message goes first and the extraction runs afterwards', async () => {
  const { newChat, project, provider, contents } = await scene();
  const { extraction } = await project.memory();
  const chat = newChat({ holdExtraction: () => extraction.hold() });
  const reply = memoryChanges(add('The dev port is 4100', 'the dev port is 4100'));
  const held = provider.extraction.hold(reply);
  provider.extraction.reply(reply);
  await chat.say('by the way, the dev port is 4100');
  const occupying = await held.arrived;

  const waiting = provider.chat.hold('Here it is.');
  chat.send('thanks');
  await expect.poll(() => occupying.abandoned).toBe(true);
  waiting.release();
  await expect.poll(contents).toEqual(['The dev port is 4100']);
});

test('a stopped turn is extracted when the chat goes on, and a failed one once, after its retry', async () => {
  const { chat, provider, extracted } = await scene();
  provider.chat.hold('Noted, and more', { after: 'Noted' });
  chat.send('we always use pnpm here');
  await expect.poll(() => chat.last('assistant')?.text).toBe('Noted');
  await chat.stop();
  provider.chat.reply(httpError(401, 'Bad key'));
  await chat.say('and we always use Vitest');
  await extracted();
  expect(provider.extraction.requests).toHaveLength(1);
  expect(provider.extraction.last().text).not.toContain('Vitest');

  chat.retry();
  await chat.idle();
  await extracted();
  expect(provider.extraction.requests).toHaveLength(2);
});

test('a pending turn never reaches the provider that the user switches to', async () => {
  const { chat, newChat, provider, connections, extracted } = await scene();
  const hosted = await openProvider();
  provider.extraction.always(httpError(429, 'Slow down'));
  await chat.say('our new project is called Walrus and we always use pnpm');
  await expect.poll(() => provider.extraction.requests.length).toBeGreaterThan(0);

  Object.assign(connections, { chat: connectionTo(hosted), all: [connectionTo(hosted)] });
  await newChat().say('we always use Vitest here');
  await extracted();
  expect(hosted.extraction.last().text).toContain('Vitest');
  expect(JSON.stringify(hosted.requests)).not.toContain('Walrus');
});

test("the prompt stays byte-identical across a background save and the chat's own commands", async () => {
  const { chat, provider, extracted, contents } = await scene({ facts: ['We deploy from staging'] });
  provider.extraction.reply(
    memoryChanges(),
    memoryChanges(add('The dev port is 4100', 'the dev port is 4100')),
  );
  provider.chat.reply(callTool('run_command', { command: 'node --test' }));
  for (const text of [
    'run the tests please',
    'by the way, the dev port is 4100',
    'which dev port?',
    'thanks',
  ]) {
    await chat.say(text);
    await extracted();
  }

  expect(await contents()).toContain('The dev port is 4100');
  const sent = provider.chat.requests.map(({ body }) => body.messages);
  for (const messages of sent) expect(sent.at(-1).slice(0, messages.length)).toEqual(messages);
});

test('a forget takes the text out of earlier recall blocks and tool results', async () => {
  const facts = ['The walrus cluster is drained before upgrades', ...filler(300)];
  const { chat, provider, home } = await scene({ facts, window: 8_000 });
  provider.chat.reply(callTool('recall', { query: 'walrus' }));
  await chat.say('what about the walrus cluster?');
  expect(provider.chat.last().text).toContain('drained before upgrades');

  await chat.say('forget the walrus one');
  await chat.say('go on');
  expect(provider.chat.last().text + everythingIn(home)).not.toContain('drained before upgrades');
  expect(JSON.stringify(chat.transcript.items())).not.toContain('drained before upgrades');
});

test('a recalled memory is sent once, and again when a summary takes its first message away', async () => {
  const facts = [
    `The walrus cluster ${'is large and '.repeat(30)}is drained before upgrades`,
    ...filler(300),
  ];
  const { chat, provider } = await scene({ facts, window: 8_000, saveMode: 'when-told' });
  const mentions = () => provider.chat.last().text.split('drained before upgrades').length - 1;
  await chat.say('what about the walrus cluster?');
  provider.chat.reply('A long answer. '.repeat(900));
  await chat.say('more on the walrus cluster');
  expect(mentions()).toBe(1);

  await chat.say(`upgrade the walrus cluster. ${'Take good care. '.repeat(400)}`);
  expect(provider.summary.requests).not.toEqual([]);
  expect(mentions()).toBe(1);
});

test('after a hand edit and a summary, only the new text is sent and the task is still there', async () => {
  const { chat, provider, project } = await scene({
    facts: ['The dev port is 4100'],
    files: { 'AGENTS.md': 'Use pnpm.' },
  });
  await chat.say('Rewrite the cart service on the dev port');
  const [{ file }] = (await project.memory()).all();
  writeFileSync(file, readFileSync(file, 'utf8').replace(/4100(\s*)$/, '4300$1'));
  await chat.say('/compact');
  await chat.say('go on');

  expect(provider.summary.last().text).not.toMatch(/4100|4300/);
  expect(provider.chat.last().text).not.toContain('4100');
  for (const kept of ['4300', 'Use pnpm.', 'Rewrite the cart service'])
    expect(provider.chat.last().text).toContain(kept);
});

test('deleting the directory resets the project from the next message', async () => {
  const { chat, provider, project, extracted } = await scene({ facts: ['We deploy from staging'] });
  await chat.say('hello');
  await extracted();
  rmSync((await project.memory()).collections.project.dir, { recursive: true });
  await chat.say('where do we deploy from?');

  expect(provider.chat.last().text).not.toContain('staging');
});

test('ten turns with memory and learning on leave the repository clean', async () => {
  const { chat, folder, provider, extracted, contents } = await scene({
    learning: true,
    extractor: 'rules',
    files: { 'a.js': 'export const a = 1;\n' },
  });
  commitAll(folder);
  for (let turn = 0; turn < 10; turn++) {
    provider.chat.reply(
      callTool('read_file', { path: 'a.js' }),
      callTool('run_command', { command: 'node a.js' }),
      'Done.',
    );
    await chat.say(`From now on, service ${turn} must use port ${4000 + turn}.`);
  }
  await Promise.all([extracted(), chat.notes.surveyed()]);

  expect(await contents()).not.toEqual([]);
  expect(git(folder, 'status', '--porcelain', '--ignored')).toBe('');
});

test('a message over 1 MB is refused and leaves no trace', async () => {
  const { chat } = await scene();
  expect(() => chat.send('界'.repeat(400_000))).toThrow('1 MB');
  expect(chat.transcript.items()).toEqual([]);
});
