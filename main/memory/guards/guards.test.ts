import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, remove, replyOf, scriptedModel } from '../extraction/testing/project.ts';
import { InMemoryStore, openMemory } from '../index.ts';
import { openProject } from '../testing/project.ts';

const RULE = 'Use uv, never pip';
const GUARD = { command: 'pip install' };

async function guardedProject(content = RULE, host = {}) {
  const project = openProject(host);
  const draft = { content, type: 'feedback', source: 'user', guard: GUARD };
  const { memory } = await project.edits.remember(draft, 'project');
  const stopped = async (command = 'pip install x') =>
    (await project.engine.guards.stopping([{ command }])).map(({ content }) => content);
  const byHand = (from, to) =>
    writeFileSync(memory.file, readFileSync(memory.file, 'utf8').replace(from, to));
  return { ...project, memory, stopped, byHand };
}

test('a guard follows its memory through an edit, a move and a forget, and through the Undo of each', async () => {
  const { edits, memory, stopped, root } = await guardedProject();
  const edited = await edits.update([memory], { content: 'Use poetry, never pip' });
  expect(await stopped()).toEqual(['Use poetry, never pip']);
  await edits.undo(edited);

  const moved = await edits.move([memory], 'personal');
  expect(await stopped()).toEqual([RULE]);
  await edits.undo(moved);

  const replaced = await edits.remove(memory);
  expect(await stopped()).toEqual([]);
  await edits.undo(replaced);
  expect(await stopped()).toEqual([RULE]);

  const forgotten = await edits.forget([memory]);
  expect(await stopped()).toEqual([]);
  for (const entry of readdirSync(root, { recursive: true, withFileTypes: true }).filter((each) =>
    each.isFile(),
  ))
    expect(readFileSync(join(entry.parentPath, entry.name), 'utf8')).not.toContain('pip install');
  await edits.undo(forgotten);
  expect(await stopped()).toEqual([RULE]);
});

test('forgetting the point that a guard is about takes the guard, and leaves the other points', async () => {
  const { edits, engine, stopped } = await guardedProject(
    '- Never run pip install\n- Releases go out on Tuesdays',
  );
  const { certain, candidates } = await engine.findToForget('never run pip install');
  const forgotten = await edits.forget([certain ?? candidates[0]]);
  expect(await stopped()).toEqual([]);
  expect(readFileSync(engine.all()[0].file, 'utf8')).not.toContain('pip');
  await edits.undo(forgotten);
  expect(await stopped()).toHaveLength(1);
});

test('when a model turns the rule around, its guard waits for the user', async () => {
  const { engine, memory, stopped } = await guardedProject();
  await engine.collections.project.write((writer) =>
    writer.update(memory.id, { content: 'We use pip again' }, 'extracted'),
  );
  expect(await stopped()).toEqual([]);
  const [proposal] = await engine.review.proposals();
  await engine.review.decide(proposal.key, false);
  expect(engine.all()).toMatchObject([{ content: 'We use pip again' }]);
  expect(engine.all()[0].guard).toBeUndefined();
});

test('the memory that replaces another takes its guard, and Undo hands it back', async () => {
  const { edits, engine, memory, remember, stopped } = await guardedProject();
  const successor = await remember('Use poetry for Python packages', 'personal');
  const replaced = await edits.remove(memory, successor.memory);
  expect(await stopped()).toEqual(['Use poetry for Python packages']);
  await edits.undo(replaced);
  expect(await stopped()).toEqual([RULE]);

  await edits.remove(memory, (await remember('We use pip again')).memory);
  expect(await stopped()).toEqual([]);
  expect(await engine.review.proposals()).toMatchObject([{ content: 'We use pip again' }]);
});

test.for([
  ['We install with poetry instead of uv', GUARD],
  ['We install with pip instead of uv', { ...GUARD, proposed: true }],
])('a model that deletes a rule and adds "%s" hands its guard on', async ([rule, guard]) => {
  const model = scriptedModel();
  const { engine, memory } = await guardedProject(RULE, { model: () => model.complete });
  const other = 'Releases go out on Tuesdays';
  model.answer(replyOf(remove(memory, rule), add(other), add(rule)));
  const turn = { user: `${rule}. ${other}.`, assistant: 'Noted.', provider: 'local', chatId: 'chat' };
  await engine.extraction.enqueue({ ...turn, startedAt: new Date(Date.now() + 1_000).toISOString() });
  await engine.extraction.idle();
  expect(Object.fromEntries(engine.all().map((each) => [each.content, each.guard]))).toEqual({
    [rule]: guard,
    [other]: undefined,
  });
});

test('a hand edit holds for the next call, in any YAML', async () => {
  const { byHand, stopped } = await guardedProject();
  byHand(/guard: .*/, 'guard:\n    command: npm install # not here');
  expect([await stopped(), await stopped('npm i')]).toEqual([[], [RULE]]);
  byHand('guard:', 'guard:\n    off: true');
  expect(await stopped('npm i')).toEqual([]);
});

test.for([
  ['guard: pip install', 'cannot be read'],
  ['guard: {"command": "pip install"', 'cannot be read'],
  ['guard: {"comand": "pip install"}', 'a key that Tacit does not know'],
  ['guard: {"command": ["pip", "install"]}', 'must be one text'],
  ['guard: {"command": "pip install", "text": ""}', 'is empty'],
  ['guard: {"command": "pip install", "off": "soon"}', 'true or false'],
  ['guard: {}', 'needs a command'],
])('%s is named, stops nothing, and outlasts a pin', async ([line, fault]) => {
  const { byHand, stopped, engine, edits, memory } = await guardedProject();
  byHand(/guard: .*/, line);
  expect(await stopped()).toEqual([]);
  await edits.update([memory], { pinned: true });
  const { damagedGuards } = await engine.review.overview(32_000);
  expect(damagedGuards).toMatchObject([{ content: RULE, guardFault: expect.stringContaining(fault) }]);
  await edits.update([memory], { guard: GUARD });
  expect(await stopped()).toEqual([RULE]);
});

test("a guard in another agent's file waits for the user, also once Tacit has rewritten the file", async () => {
  const { engine, edits, stopped } = await guardedProject();
  const front =
    'name: a\nmetadata:\n  node_type: memory\n  originSessionId: s1\n  guard:\n    command: git push';
  writeFileSync(join(engine.collections.project.dir, 'a.md'), `---\n${front}\n---\nNever push\n`);
  expect(await stopped('git push')).toEqual([]);
  await edits.update([{ scope: 'project', id: 'a' }], { pinned: true });
  expect(await stopped('git push')).toEqual([]);
  const [{ key }] = await engine.review.proposals();
  await engine.review.decide(key, true);
  expect(await stopped('git push')).toEqual(['Never push']);
  await expect(engine.review.decide(key, true)).rejects.toThrow('no longer waits');
});

test('the library saves a guard in any backend, and refuses one that is none', async () => {
  const memory = await openMemory(process.cwd(), { store: new InMemoryStore() });
  await memory.remember(RULE);
  expect(await memory.remember(RULE, { guard: GUARD })).toMatchObject({
    status: 'merged',
    memory: { guard: GUARD },
  });
  await memory.remember(RULE);
  for (const guard of [{}, { command: 'a | b' }, { regex: 'x' }, { text: 'a\nb' }, 'pip'])
    await expect(memory.remember('Another rule', { guard })).rejects.toMatchObject({
      code: 'invalid-argument',
    });
  expect(await memory.list()).toMatchObject([{ guard: GUARD }]);
  await memory.close();
});
