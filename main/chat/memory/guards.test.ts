import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool, memoryChanges } from '../../../e2e/scripted-provider.ts';
import { APPROVAL_MODES } from '../../../shared/approval-modes.ts';
import { add, scene } from '../testing/scene.ts';
import { guardOffers } from './guard-offers.ts';
import { allowOnce } from './guards.ts';

const SAID = 'please, we never make marker files';
/** Only a rule that is older than a message counts as said again, and a fast machine can do both in one millisecond. */
const EARLIER = '2025-01-01T00:00:00.000Z';
const TOUCH = callTool('run_command', { command: 'touch marker' });

async function guarded(guard, mode = 'auto', options = {}) {
  const made = await scene(options);
  const engine = await made.project.memory();
  const draft = { content: 'No marker files', quote: SAID, type: 'feedback', source: 'user', guard };
  const { memory } = await engine.edits.remember({ ...draft, createdAt: EARLIER }, 'project');
  made.chat.setMode(mode);
  const counts = async () =>
    (await engine.review.rows({ query: '', sort: 'newest', offset: 0, limit: 1 }, 32_000)).rows[0].counts;
  return { ...made, engine, memory, counts, ran: () => existsSync(join(made.folder, 'marker')) };
}

async function answer(chat, given) {
  await expect.poll(() => chat.status().activity).toBe('needs-approval');
  chat.approve(chat.last('tool').id, given);
  await chat.idle();
}

const offersIn = (chat) => guardOffers(chat, chat.last('receipt'));

test.for(APPROVAL_MODES)("in %s, a guard stops the call unasked, with the user's words", async (mode) => {
  const { chat, provider, ran, counts, memory } = await guarded({ command: 'touch' }, mode);
  const file = readFileSync(memory.file, 'utf8');
  provider.chat.reply(TOUCH, 'Another way, then.');
  await chat.say('Go');
  expect(ran()).toBe(false);
  expect(provider.chat.last().latest).toContain(SAID);
  expect(await counts()).toEqual({ given: 1, caught: 1, repeated: 0 });
  expect(readFileSync(memory.file, 'utf8')).toBe(file);
});

test('the words that stopped a call are gone from the chat once they are forgotten', async () => {
  const { chat, provider, engine, memory } = await guarded({ command: 'touch' });
  provider.chat.reply(TOUCH, 'Another way, then.', 'Yes.');
  await chat.say('Go');
  await engine.edits.forget([memory]);
  await chat.say('Done?');
  expect(provider.chat.last().text + JSON.stringify(chat.transcript.items())).not.toContain(SAID);
});

test('the same try again is put to the user', async () => {
  const { chat, provider, ran } = await guarded({ command: 'touch' });
  provider.chat.reply(TOUCH, TOUCH, 'Done.');
  chat.send('Go');
  await answer(chat, { choice: 'allow' });
  expect(ran()).toBe(true);
});

test('"Allow once" that the model does not take up lapses with the next message', async () => {
  const { chat, provider, ran } = await guarded({ command: 'touch' });
  provider.chat.reply(TOUCH, 'Stopped.', 'No need any more.', TOUCH, 'Stopped.');
  await chat.say('Go');
  allowOnce(chat, chat.last('tool').id);
  await chat.idle();
  chat.send('Something else');
  await answer(chat, undefined);
  expect(ran()).toBe(false);
});

test('a command for the background is stopped like any other', async () => {
  const { chat, provider, ran } = await guarded({ command: 'touch' });
  provider.chat.reply(callTool('run_command', { command: 'touch marker', background: true }), 'Stopped.');
  await chat.say('Go');
  expect([chat.last('tool').status, ran()]).toEqual(['denied', false]);
});

test('of several edits to a file with CRLF, one that adds the text stops them all', async () => {
  const { chat, provider, folder } = await guarded({ text: 'os.path', files: '*.py' });
  const path = join(folder, 'a.py');
  writeFileSync(path, 'import os.path\r\na = 1\r\nb = 2\r\n');
  const edit = (a, b) =>
    callTool('edit_file', {
      path: `${folder}/src/../a.py`,
      edits: [
        { old_text: 'a = 1', new_text: a },
        { old_text: 'b = 2', new_text: b },
      ],
    });
  provider.chat.reply(
    callTool('read_file', { path }),
    edit('a = 3', 'b = os.path.sep'),
    edit('a = 4', 'b = 5'),
    'Done.',
  );
  await chat.say('Go');
  expect(readFileSync(path, 'utf8')).toBe('import os.path\r\na = 4\r\nb = 5\r\n');
});

test('a paused chat has no guards', async () => {
  const { chat, provider, ran } = await guarded({ command: 'touch' });
  await chat.setMemory(false);
  provider.chat.reply(TOUCH, 'Done.');
  await chat.say('Go');
  expect(ran()).toBe(true);
});

test('an edit is stopped for what it adds, and what a command wrote is pointed out', async () => {
  const files = { 'a.py': 'import os.path\nx = 1\n' };
  const { chat, provider, folder, memory } = await guarded({ text: 'os.path' }, 'auto', { files });
  provider.chat.reply(
    callTool('edit_file', { path: 'a.py', old_text: 'x = 1', new_text: 'x = os.path.sep' }),
    callTool('write_file', { path: 'a.py', content: 'import os.path\nx = 2\n' }),
    callTool('run_command', { command: 'echo os.path > b.py' }),
    'Done.',
  );
  await chat.say('Go');
  expect(readFileSync(join(folder, 'a.py'), 'utf8')).toBe('import os.path\nx = 2\n');
  expect(chat.last('changes').files.map(({ path, breaks }) => [path, breaks])).toEqual([
    ['a.py', undefined],
    ['b.py', [{ scope: 'project', id: memory.id }]],
  ]);
});

async function denied(reason) {
  const made = await scene();
  const chat = made.storedChat();
  made.provider.chat.reply(callTool('run_command', { command: 'pip install pika' }), 'Understood.');
  chat.send('Add the client');
  await answer(chat, { choice: 'deny', reason });
  await made.extracted();
  return { ...made, chat };
}

test('a denial offers its guard even when extraction keeps nothing, and accepting saves both', async () => {
  const { chat, project } = await denied('we use uv, not pip');
  const rule = { command: 'pip install' };
  expect(await offersIn(chat)).toEqual([{ rule, confirmed: true }]);
  await expect(chat.click({ type: 'guard', rule: { command: 'ls' } })).rejects.toThrow('no longer offers');
  await chat.click({ type: 'guard', rule });
  const engine = await project.memory();
  expect(engine.all()).toMatchObject([{ content: 'we use uv, not pip', guard: rule }]);
  expect(await offersIn(chat)).toEqual([]);
  await chat.click({ type: 'undo', index: 0 });
  expect(engine.all()).toEqual([]);
});

test('a passing reason offers no guard', async () => {
  const { chat } = await denied("don't run pip right now");
  expect(await offersIn(chat)).toEqual([]);
});

test('with no model, a rule that code can check is offered as a guard', async () => {
  const { chat, project } = await scene({ model: false });
  await chat.say('Never use os.path in this project');
  const receipt = chat.transcript.items().find((item) => item.receipt?.type === 'extraction');
  const [{ rule }] = await guardOffers(chat, receipt);
  await chat.act(receipt.id, { type: 'guard', rule });
  expect((await project.memory()).all()).toMatchObject([{ guard: { text: 'os.path' } }]);
});

test('a rule that is said again is counted once a turn, whether or not the model suggests it', async () => {
  const { chat, provider, counts, extracted } = await guarded(undefined);
  provider.extraction.reply(memoryChanges(), memoryChanges(add('No marker files', 'No marker files')));
  for (const text of ['No marker files. Now fix the build.', 'No marker files!', 'Why no marker files?']) {
    await chat.say(text);
    await extracted();
  }
  expect((await counts()).repeated).toBe(2);
});
