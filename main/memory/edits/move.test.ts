import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { everythingIn } from '../../platform/testing/folders.ts';
import { openProject } from '../testing/project.ts';

test('a moved memory keeps its fields and leaves nothing behind, and Undo takes it home', async () => {
  const { engine, edits, root } = openProject();
  const fields = {
    content: 'I like quokkas',
    type: 'user' as const,
    tags: ['pets'],
    pinned: true,
    quote: 'like quokkas',
  };
  const { memory } = await edits.remember({ ...fields, source: 'extracted' }, 'project');

  const changes = await edits.move([memory], 'personal');
  expect(engine.all()).toMatchObject([{ ...fields, scope: 'personal', createdAt: memory.createdAt }]);
  expect(everythingIn(join(root, 'project'))).not.toContain('quokka');

  await edits.undo(changes);
  expect(engine.all()).toMatchObject([{ ...fields, scope: 'project' }]);
  expect(everythingIn(join(root, 'personal'))).not.toContain('quokka');
});

test('a move to a store that cannot be written loses nothing', async () => {
  const { edits, remember, contents, root } = openProject();
  const { memory } = await remember('I prefer tabs');
  writeFileSync(join(root, 'personal'), 'a file where the directory should be');

  await expect(edits.move([memory], 'personal')).rejects.toMatchObject({ code: 'storage' });
  expect(await contents()).toEqual(['I prefer tabs']);
});

test('undoing a move that merged keeps what was there before', async () => {
  const { engine, edits, remember } = openProject();
  await remember('I prefer tabs', 'personal');
  const { memory } = await remember('I prefer tabs');

  await edits.undo(await edits.move([memory], 'personal'));

  expect(engine.all().map(({ scope }) => scope)).toEqual(['project', 'personal']);
});

test('undoing a move does not bring back what was forgotten after it', async () => {
  const { engine, edits, remember, contents } = openProject();
  const moved = await edits.move([(await remember('I prefer tabs')).memory], 'personal');
  await edits.forget([...engine.all()]);

  expect(await edits.describe(moved)).toEqual([{ canUndo: false, waiting: false }]);
  await expect(edits.undo(moved)).rejects.toMatchObject({ code: 'conflict' });
  expect(await contents()).toEqual([]);
});

test('a moved memory takes its history along, and an earlier text can be restored there', async () => {
  const { engine, edits, remember, contents } = openProject();
  const { memory } = await remember('I prefer tabs');
  await edits.update([memory], { content: 'I prefer spaces' });

  await edits.move([memory], 'personal');

  const history = await engine.collections.personal.history(memory.id);
  expect(history.map(({ after }) => after)).toEqual(['I prefer spaces', 'I prefer tabs']);
  await edits.restore('personal', history[0].key);
  expect(await contents()).toEqual(['I prefer tabs']);
});
