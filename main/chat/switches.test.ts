import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { callTool, httpError, memoryChanges } from '../../e2e/scripted-provider.ts';
import { everythingIn } from '../platform/testing/folders.ts';
import { add, scene } from './testing/scene.ts';

test('with memory off nothing is created, no memory tool is offered, and "remember" says so', async () => {
  const { chat, home, provider } = await scene({ memory: false });
  provider.chat.reply(callTool('run_command', { command: 'node --version' }));
  await chat.say('From now on, always use pnpm.');
  await chat.say('remember that we deploy from staging');

  expect(chat.last('receipt').receipt).toEqual({ type: 'memory-off', request: 'remember' });
  expect(readdirSync(home)).not.toContain('.zcode');
  expect(provider.chat.last().tools).not.toContain('remember');
  expect(provider.extraction.requests).toEqual([]);
});

test('the button on that answer turns memory on and saves', async () => {
  const { chat, settings, contents } = await scene({ memory: false });
  await chat.say('remember that we deploy from staging');
  await chat.click({ type: 'confirm' });

  expect([settings.memory, chat.memoryState()]).toEqual([true, 'on']);
  expect(await contents()).toEqual([expect.stringContaining('staging')]);
});

test('a chat in progress keeps the setting that it started with', async () => {
  const { chat, newChat, settings, provider } = await scene({ facts: ['We deploy from staging'] });
  const unused = newChat();
  await chat.say('hello');
  settings.memory = false;

  await chat.say('and again');
  expect(provider.chat.last().text).toContain('staging');
  await unused.say('hello');
  expect(provider.chat.last().text).not.toContain('staging');
});

test('a pause drops the extraction in flight, sends no memory, and its turns are never mined', async () => {
  const { chat, provider, contents, extracted, home } = await scene({ facts: ['We deploy from staging'] });
  const held = provider.extraction.hold(memoryChanges(add('The dev port is 4100', 'the dev port is 4100')));
  await chat.say('by the way, the dev port is 4100');
  await held.arrived;
  await chat.setMemory(false);
  held.release();

  provider.chat.reply(callTool('run_command', { command: 'node -e "0" walrus' }), 'Shall I keep the walrus?');
  await chat.say('We always use walrus here. Where do we deploy from?');
  expect(provider.chat.last().text).not.toContain('staging');
  expect(provider.chat.last().tools).not.toContain('recall');

  await chat.say('/memory on');
  await chat.say('we also use Vitest for every test');
  await extracted();
  expect(provider.extraction.last().text).toContain('Vitest');
  expect(provider.extraction.requests.map(({ text }) => text).join() + everythingIn(home)).not.toContain(
    'walrus',
  );
  expect(await contents()).toEqual(['We deploy from staging']);
});

test('a turn that was paused half-way is not mined, though memory is on again at its end', async () => {
  const { chat, provider, extracted } = await scene();
  const held = provider.chat.hold('Shall I keep the walrus?');
  chat.send('we always use pnpm in this repository');
  await held.arrived;
  await chat.setMemory(false);
  await chat.setMemory(true);
  held.release();
  await chat.idle();
  await extracted();
  expect(provider.extraction.requests).toEqual([]);

  await chat.say('yes, and we also use Vitest for every test');
  await extracted();
  expect(provider.extraction.last().text).not.toContain('walrus');
});

test('a turn that failed while paused is not mined when it is retried after resuming', async () => {
  const { chat, provider, extracted } = await scene();
  await chat.setMemory(false);
  provider.chat.reply(httpError(401, 'Incorrect API key'));
  await chat.say('we always use pnpm in this repository');
  await chat.setMemory(true);
  chat.retry();
  await chat.idle();
  await extracted();

  expect(chat.last('assistant').status).toBe('done');
  expect(provider.extraction.requests).toEqual([]);
});

test('"only when told" extracts nothing, and "ask me first" keeps a proposal out of the prompt', async () => {
  const { chat, newChat, settings, provider, extracted, contents } = await scene({ saveMode: 'when-told' });
  await chat.say('we use Vitest here');
  await extracted();
  expect(provider.extraction.requests).toEqual([]);

  settings.saveMode = 'ask-first';
  provider.extraction.reply(memoryChanges(add('The dev port is 4100', 'the dev port is 4100')));
  await chat.say('by the way, the dev port is 4100');
  await extracted();
  await newChat().say('which dev port?');
  expect(provider.chat.last().text).not.toContain('4100');

  await chat.click({ type: 'decide', index: 0, accept: true });
  expect(await contents()).toEqual(['The dev port is 4100']);
});

test('switching Learning off takes the rules out of the very next request', async () => {
  const { chat, project, settings, provider } = await scene({ learning: true });
  await (await project.learning()).addCandidates(['Prefer tabs in Makefiles', 'Never use var']);
  await chat.say('/learn accept 9');
  expect(chat.last('notice').text).toContain('no candidate 9');

  await chat.say('/learn');
  await chat.say(`/learn accept ${chat.last('receipt').receipt.candidates.indexOf('Never use var') + 1}`);
  await chat.say('hello');
  expect(provider.chat.last().system).toContain('Never use var');
  expect(provider.chat.last().text).not.toContain('Makefiles');

  settings.learning = false;
  await chat.say('hello again');
  expect(provider.chat.last().text).not.toContain('Never use var');
});

test('a number means the candidate that was shown with it, though an earlier one has gone since', async () => {
  const { chat, project } = await scene({ learning: true });
  const learning = await project.learning();
  await learning.addCandidates(['Rule one', 'Rule two', 'Rule three']);
  await chat.say('/learn');
  const [first, second] = (await learning.view()).candidates;
  await learning.reject([first.key]);
  await chat.say('/learn accept 2');

  expect(chat.last('receipt').receipt.accepted).toEqual([second.text]);
});
