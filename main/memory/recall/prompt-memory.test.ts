import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type Memory, type MemoryRef, refOf } from '../../../shared/memory.ts';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { openDecisions } from '../review/decisions.ts';
import { createPromptMemory } from './prompt-memory.ts';
import { openRecall } from './testing/memories.ts';

const WINDOW = 8_000;

async function openChat(fillers = 0) {
  const store = await openRecall();
  const files = Array.from({ length: fillers }, (_, i) => [
    `filler-${i}.md`,
    `Warehouse ${i} ships on day ${i}.`,
  ]);
  writeFiles(store.project.dir, Object.fromEntries(files));
  const folder = tempFolder({ 'scripts/seed.sh': '' });
  const given: MemoryRef[][] = [];
  const { project, personal, clock } = store;
  const decisions = openDecisions({ folder, collections: { project, personal }, clock });
  const prompt = createPromptMemory({ ...store, decisions, onGiven: (refs) => given.push(refs) });
  async function send(message: string, window = WINDOW) {
    const standing = (await prompt.standing(window)).text;
    const refs = await prompt.recall(message, window);
    return { standing, refs, recalled: prompt.render(refs, window) };
  }
  return { ...store, folder, prompt, given, send };
}

type Chat = Awaited<ReturnType<typeof openChat>>;

const replaceIn = (file: string, from: string, to: string) =>
  writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));

test('a save leaves the standing block as it was, and reaches the chat once through recall', async () => {
  const { save, send, given } = await openChat();
  const old = await save('The dev port is 4100');
  const first = await send('which port?');
  expect(first.refs).toEqual([]);

  const fresh = await save('Call me Sam');
  await save('the dev port is 4100.', { importance: 0.9 });
  expect(await send('thanks')).toEqual({ standing: first.standing, refs: [], recalled: '' });
  const second = await send('fix the header');
  expect(second.standing).toBe(first.standing);
  expect(second.recalled).toContain('Call me Sam');
  expect(given.at(-1)).toEqual([old, fresh].map(refOf));
  expect((await send('what comes next?')).refs).toEqual([]);
});

test.each<[string, (chat: Chat, memory: Memory) => unknown, RegExp]>([
  ['a forget', (chat, memory) => chat.forget(memory), /^$/],
  [
    'a replacement',
    ({ project }, { id }) => project.write((w) => w.update(id, { content: 'It is 4200' }, 'user')),
    /4200/,
  ],
  [
    'a hand edit',
    (_, { file }) => replaceIn(file, '\n\nThe dev port is 4100', '\n\nThe dev port is 43000'),
    /43000/,
  ],
  ['a deleted file', (_, { file }) => rmSync(file), /^$/],
])('after %s the old text is in no block', async (_, change, now) => {
  const chat = await openChat();
  const memory = await chat.save('The dev port is 4100');
  expect((await chat.send('hello')).standing).toContain('4100');
  await change(chat, memory);

  const { standing } = await chat.send('hello');
  for (const block of [standing, chat.prompt.render([memory], WINDOW)]) {
    expect(block).toMatch(now);
    expect(block).not.toContain('4100');
  }
});

test.each<[string, (chat: Chat, memory: Memory) => unknown, string]>([
  [
    'a new type',
    ({ project }, { id }) => project.write((w) => w.update(id, { type: 'feedback' }, 'user')),
    'feedback]',
  ],
  [
    'a file added by hand',
    ({ project }) => writeFiles(project.dir, { 'vpn.md': 'Tests need the VPN' }),
    'the VPN',
  ],
  [
    'a reworded index line',
    ({ project }) =>
      replaceIn(join(project.dir, 'MEMORY.md'), '— The dev port is 4100', '— Ask before changing'),
    'Ask before changing',
  ],
])('%s is in the standing block from the next message on', async (_, change, text) => {
  const chat = await openChat();
  const memory = await chat.save('The dev port is 4100');
  await chat.send('hello');
  await change(chat, memory);

  expect((await chat.send('hello')).standing).toContain(text);
});

test('a rule that the standing block left out is recalled in full, within the limit for the window', async () => {
  const { save, send } = await openChat(150);
  const rule = `Run the tests with make check. ${'The fixtures need a database. '.repeat(8)}Never use pytest.`;
  await save(rule, { createdAt: '2020-01-01T00:00:00.000Z' });

  const { standing, recalled } = await send('run the tests');
  expect(standing).not.toContain('make check');
  expect(recalled).toContain(rule);
  expect((await send('warehouse')).refs).toHaveLength(8);
  expect((await send('warehouse', 3_000)).refs).toHaveLength(4);
});

test('a long fact is excerpted where it bears on the message, and the same way each time', async () => {
  const { project, send, prompt } = await openChat();
  const padding = 'Nothing of note is here. '.repeat(2_000);
  writeFiles(project.dir, { 'handbook.md': `${padding}Refunds take five days. ${padding}` });

  const { recalled, refs } = await send('how long do refunds take?');
  expect(recalled).toMatch(/\[…\] Refunds take five days.*\[…\]/s);
  await send('something else');
  expect(prompt.render(refs, WINDOW)).toBe(recalled);
});

test('a fact that goes stale during a chat comes again, flagged', async () => {
  const { save, send, folder } = await openChat();
  await save('Seed with scripts/seed.sh');
  const first = await send('seed the database');
  rmSync(join(folder, 'scripts/seed.sh'));

  const second = await send('seed the database');
  expect(second.standing).toBe(first.standing);
  expect(second.recalled).toContain('possibly outdated: scripts/seed.sh no longer exists');
});
