import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { MemoryChange } from '../../../shared/memory.ts';
import { everythingIn, writeFiles } from '../../platform/testing/folders.ts';
import { openProject } from '../testing/project.ts';

const conflict = { code: 'conflict' };

test('undoing a save leaves no trace, and its receipt loses the text', async () => {
  const { edits, remember, root } = openProject();
  const { change } = await remember('The mascot is a quokka');
  expect(await edits.describe([change])).toMatchObject([{ text: 'The mascot is a quokka', canUndo: true }]);

  await edits.undo([change]);

  expect(everythingIn(root)).not.toMatch(/quokka/i);
  expect(await edits.describe([change])).toEqual([{ canUndo: false, waiting: false }]);
});

test('a merge has nothing to undo', async () => {
  const { edits, remember, contents } = openProject();
  await remember('Prices are in cents');
  const { change } = await remember('prices are in cents.');

  expect(await edits.describe([change])).toMatchObject([{ text: 'Prices are in cents', canUndo: false }]);
  await edits.undo([change]);
  expect(await contents()).toEqual(['Prices are in cents']);
});

test('changes are undone one after another, the last first', async () => {
  const { edits, remember, contents } = openProject();
  const { memory, change } = await remember('The dev port is 4100');
  const updated = await edits.update([memory], { content: 'The dev port is 4200' });
  const [removed] = await edits.remove(memory);
  expect(await edits.describe(updated)).toMatchObject([
    { text: 'The dev port is 4200', previous: 'The dev port is 4100', canUndo: false },
  ]);

  await edits.undo([...updated, removed]);
  expect(await contents()).toEqual(['The dev port is 4100']);
  await edits.undo([change]);
  expect(await contents()).toEqual([]);
});

test('undoing an old change never destroys a later one', async () => {
  const { engine, edits, remember } = openProject();
  const { memory, change } = await remember('The dev port is 4100');
  const pinned = await edits.update([memory], { pinned: true });
  await edits.update([memory], { type: 'reference' });

  await expect(edits.undo(pinned)).rejects.toMatchObject(conflict);
  await expect(edits.undo([change])).rejects.toMatchObject(conflict);
  expect(engine.get(memory)).toMatchObject({ pinned: true, type: 'reference' });
});

test('undoing a pin unpins, once', async () => {
  const { engine, edits, remember } = openProject();
  const { memory } = await remember('The dev port is 4100');
  const pinned = await edits.update([memory], { pinned: true });

  await edits.undo(pinned);

  expect(engine.get(memory)?.pinned).toBe(false);
  await edits.update([memory], { pinned: true });
  await edits.undo(pinned);
  expect(engine.get(memory)?.pinned).toBe(true);
});

test('a hand edit outlives the Undo of the save', async () => {
  const { edits, remember, contents } = openProject();
  const { memory, change } = await remember('The dev port is 4100');
  writeFileSync(memory.file, 'The dev port is 4300, by hand\n');

  await expect(edits.undo([change])).rejects.toMatchObject(conflict);
  expect(await contents()).toEqual(['The dev port is 4300, by hand']);
});

test('Undo spares a different memory that took the same id', async () => {
  const { edits, contents } = openProject();
  const save = (content: string) =>
    edits.remember({ id: 'port', content, type: 'project', source: 'user' }, 'project');
  const first = await save('The dev port is 4100');
  const forgotten = await edits.forget([first.memory]);
  const second = await save('The ferry leaves from pier 9');
  expect(second.memory.id).toBe(first.memory.id);

  await expect(edits.undo([first.change])).rejects.toMatchObject(conflict);
  await edits.undo(forgotten);
  expect(await contents()).toEqual(['The dev port is 4100', 'The ferry leaves from pier 9']);
});

test('undoing the restoring of a removed fact sends it back to the history', async () => {
  const { engine, edits, remember, contents } = openProject();
  const { memory } = await remember('We deploy from staging');
  const [removed] = await edits.remove(memory);
  const restored = await edits.restore('project', removed.key ?? '');
  expect(await contents()).toEqual(['We deploy from staging']);

  await edits.undo([restored]);

  expect(await contents()).toEqual([]);
  expect((await engine.review.history(memory))[0]).toMatchObject({ before: 'We deploy from staging' });
});

test('what extraction saved can be undone after a restart', async () => {
  const changes: MemoryChange[] = [];
  const project = openProject({
    report: (_turn, outcome) => changes.push(...(outcome.state === 'done' ? outcome.changes : [])),
  });
  const user = 'From now on, always use pnpm for installs.';
  await project.engine.extraction.enqueue({
    user,
    assistant: 'Will do.',
    startedAt: new Date().toISOString(),
  });
  await project.engine.extraction.idle();
  expect(changes).toMatchObject([{ action: 'saved' }]);

  const { edits, root } = await project.restart();
  await edits.undo(changes);

  expect(everythingIn(root)).not.toContain('pnpm');
});

test('undoing a proposal withdraws it', async () => {
  const { engine, edits } = openProject({ askFirst: () => true });
  const content = 'We use pnpm for installs';
  const turn = { user: content, assistant: '', startedAt: new Date().toISOString() };
  const change = await engine.extraction.suggest(
    { action: 'add', type: 'project', content, quote: content },
    turn,
  );
  expect(await edits.describe([change])).toMatchObject([{ text: content, waiting: true }]);

  await edits.undo([change]);

  expect(await engine.extraction.proposals()).toEqual([]);
  expect(await edits.describe([change])).toEqual([{ canUndo: false, waiting: false }]);
});

test('a forget can be undone until the process ends', async () => {
  const project = openProject();
  const [a, b] = [await project.remember('Fonts are self-hosted'), await project.remember('CI runs nightly')];
  const [first, second] = [await project.edits.forget([a.memory]), await project.edits.forget([b.memory])];
  await project.edits.undo(first);

  const { edits, contents } = await project.restart();

  expect(await edits.describe(second)).toEqual([{ canUndo: false, waiting: false }]);
  await expect(edits.undo(second)).rejects.toMatchObject({ code: 'not-found' });
  expect(await contents()).toEqual(['Fonts are self-hosted']);
});

test('a reset spares personal memories, and can be undone', async () => {
  const { edits, remember, contents } = openProject();
  await remember('CI runs nightly');
  await remember('Fonts are self-hosted');
  await remember('I prefer tabs', 'personal');

  const changes = await edits.forgetEverything('project');
  expect(await contents()).toEqual(['I prefer tabs']);

  await edits.undo(changes);
  expect(await contents()).toEqual(['CI runs nightly', 'Fonts are self-hosted', 'I prefer tabs']);
});

test('an edit of a memory that changed meanwhile is refused', async () => {
  const { edits, remember, contents } = openProject();
  const { memory } = await remember('The dev port is 4100');
  writeFileSync(memory.file, 'The dev port is 4300, by hand\n');

  const editing = edits.update([memory], { content: 'The dev port is 4200' }, memory.version);

  await expect(editing).rejects.toMatchObject(conflict);
  expect(await contents()).toEqual(['The dev port is 4300, by hand']);
});

test.each(['forget', 'reset'])(
  'Undo after a %s of 302 memories, two of them alike, returns all in place',
  async (how) => {
    const { engine, edits, root, contents } = openProject();
    const files = Array.from({ length: 302 }, (_, at) => [`fact-${at}.md`, `Fact number ${at % 301}\n`]);
    const index = files
      .map(([name], at) => `${at % 100 ? '' : `\n## Part ${at}\n`}- [Fact](${name}) — mine\n`)
      .join('');
    writeFiles(join(root, 'project'), { ...Object.fromEntries(files), 'MEMORY.md': index });
    const before = await contents();

    await edits.undo(
      await (how === 'reset' ? edits.forgetEverything('project') : edits.forget([...engine.all()])),
    );

    expect(await contents()).toEqual(before);
    expect(readFileSync(join(root, 'project/MEMORY.md'), 'utf8')).toBe(index);
  },
);

test('if one change cannot be undone, none is', async () => {
  const { engine, edits, remember } = openProject();
  const [first, second] = [await remember('The dev port is 4100'), await remember('CI runs nightly')];
  const pinned = await edits.update([first.memory, second.memory], { pinned: true });
  await edits.update([first.memory], { content: 'The dev port is 4200' });

  await expect(edits.undo(pinned)).rejects.toMatchObject(conflict);

  expect(engine.all().map(({ pinned }) => pinned)).toEqual([true, true]);
});

test('an Undo that cannot write one file brings back none, and can be tried again', async () => {
  const { engine, edits, root, contents } = openProject();
  writeFiles(join(root, 'project'), { 'a.md': 'CI runs nightly', 'team/b.md': 'Lee is on call' });
  await engine.refresh();
  const changes = await edits.forget(engine.all().toSorted((a, b) => a.id.localeCompare(b.id)));
  rmSync(join(root, 'project/team'), { recursive: true });
  symlinkSync(root, join(root, 'project/team'), 'junction');

  await expect(edits.undo(changes)).rejects.toMatchObject({ code: 'storage' });
  expect(await contents()).toEqual([]);

  rmSync(join(root, 'project/team'));
  await edits.undo(changes);
  expect(await contents()).toEqual(['CI runs nightly', 'Lee is on call']);
});

test('a forgotten fact that was said again is not doubled by Undo', async () => {
  const { edits, remember, contents } = openProject();
  const changes = await edits.forget([(await remember('CI runs nightly')).memory]);
  await remember('CI runs nightly');

  expect(await edits.describe(changes)).toMatchObject([{ canUndo: false }]);
  await edits.undo(changes);
  expect(await contents()).toEqual(['CI runs nightly']);
});

test.each([[[]], [['CI runs nightly']]])(
  'Undo of a reset restores the proposals and the work log (%j)',
  async (facts) => {
    const { engine, edits, remember, root } = openProject({ askFirst: () => true });
    for (const fact of facts) await remember(fact);
    const content = 'We use pnpm for installs';
    const turn = { user: content, assistant: '', startedAt: new Date().toISOString() };
    await engine.extraction.suggest({ action: 'add', type: 'project', content, quote: content }, turn);
    writeFiles(join(root, 'project'), { 'work-log.md': '- `make check` — 1 ok\n' });
    const proposals = await engine.extraction.proposals();

    const changes = await edits.forgetEverything('project');
    expect(everythingIn(root)).not.toMatch(/pnpm|make check/);
    await edits.undo(changes);

    expect(await engine.extraction.proposals()).toEqual(proposals);
    expect(everythingIn(root)).toContain('make check');
  },
);

test('undoing one forget does not bring back the words of a later one', async () => {
  const { edits, remember, root } = openProject();
  const quote = 'the mascot is a quokka and the vendor is tapir, so order early';
  await edits.remember({ content: 'Order early', type: 'project', source: 'user', quote }, 'project');
  const [mascot, vendor] = [await remember('The mascot is a quokka'), await remember('The vendor is Tapir')];
  const first = await edits.forget([mascot.memory]);
  await edits.forget([vendor.memory]);

  await edits.undo(first);

  expect(everythingIn(root)).not.toMatch(/tapir/i);
});
