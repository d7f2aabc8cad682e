// What sync tools, git and other systems leave in a memory directory.
import { existsSync, readdirSync, renameSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { examine } from './doctor.ts';
import {
  collectionAt,
  collectionOf,
  contents,
  editByHand,
  indexOf,
  manyFacts,
  reopened,
  save,
} from './testing/collections.ts';

test.each([
  'MEMORY (conflicted copy 2027-01-01).md',
  'MEMORY (Copie en conflit de laptop 2027-01-01).md',
  'MEMORY.sync-conflict-20270101-093000-ABCDEF7.md',
  'MEMORY_conflict-20270101-093000.md',
  'MEMORY 2.md',
  'MEMORY (1).md',
  'MEMORY - Copy.md',
  'MEMORY-DESKTOP-4F7K2QX.md',
  'backup/MEMORY.md',
  'MEMORY.old.md',
  'work-log (conflicted copy 2027-01-01).md',
])('%s is no fact, and the doctor names it', async (name) => {
  const collection = await collectionOf({ [name]: '- The demo tenant is kiwi\n' });
  await save(collection, 'We use pnpm');

  expect(await contents(collection)).toEqual(['We use pnpm']);
  expect((await examine(collection, { fix: true })).problems).toEqual([
    { file: join(collection.dir, name), reason: expect.stringContaining('conflicted copy'), fixed: false },
  ]);
});

test('a copy of the index under any computer name is known by its lines, and facts about memory are not', async () => {
  const collection = await collectionOf({
    'MEMORY-orchid.md': '- [Tenant](tenant.md) — The demo tenant is kiwi\n',
    'Copy of MEMORY.md': '- [Tenant](tenant.md) — The demo tenant is kiwi\n',
    'memory-backup.md': '- [Tenant](tenant.md) — The demo tenant is kiwi\n',
    'before-cleanup/MEMORY.md': '- [Tenant](tenant.md) — The demo tenant is kiwi\n',
    'memory-backups.md': 'Dumps are kept for a week',
    'memory-limits.md': '- [Runner](runner.md) has 4 GB',
    'MEMORY-LEAKS.md': 'Close every stream',
    'memory (RAM).md': 'The runner has 4 GB',
  });
  await save(collection, 'Saved under that name', { id: 'MEMORY 2' });
  expect(await contents(collection)).toEqual([
    '- [Runner](runner.md) has 4 GB',
    'Close every stream',
    'Dumps are kept for a week',
    'Saved under that name',
    'The runner has 4 GB',
  ]);
});

const CONFLICT = '<<<<<<< HEAD\nThe port is 4100\n=======\nThe port is 4200\n>>>>>>> laptop\n';

test.each([
  ['its text', (text: string) => text.replace(/The port is 4100\n$/, CONFLICT)],
  ['its text, with Windows lines', (text: string) => (text + CONFLICT).replaceAll('\n', '\r\n')],
  [
    'its front matter',
    (text: string) => text.replace('  type: project\n', '<<<<<<< HEAD\n  type: user\n=======\n>>>>>>> b\n'),
  ],
  ['the whole file', (text: string) => `<<<<<<< HEAD\n${text}=======\n${text}>>>>>>> laptop\n`],
])('a fact with merge markers in %s is named and not used, until it is mended', async (_where, merge) => {
  const collection = await collectionOf();
  const { file } = await save(collection, 'The port is 4100');
  editByHand(file, merge);
  await save(collection, 'Another');

  expect(await contents(collection)).toEqual(['Another']);
  expect((await examine(collection, { fix: true })).problems).toMatchObject([
    { file, reason: expect.stringContaining('merge conflict') },
  ]);
  editByHand(file, () => 'The port is 4200');
  expect([await contents(collection), collection.problems()]).toEqual([['Another', 'The port is 4200'], []]);
});

test('a fact may talk about merge markers', async () => {
  const collection = await collectionOf({
    'a.md': `Never commit:\n\`\`\`\n${CONFLICT}\`\`\``,
    'b.md': 'Title\n=======\nText',
  });
  await save(collection, CONFLICT);
  expect((await reopened(collection)).all()).toHaveLength(3);
});

test.each([false, true])('NOTE.MD is a fact like any other (watching: %s)', async (watch) => {
  const collection = await collectionOf({ ...manyFacts(), 'NOTE.MD': 'Shouted' }, { watch });
  const id = collection.findIdentical('Shouted')?.id ?? '';
  const notes = () => readdirSync(collection.dir).filter((name) => name.startsWith('NOTE'));
  await collection.write((writer) => writer.update(id, { pinned: true }, 'user'));
  await save(await reopened(collection), 'Another');
  expect([notes(), indexOf(collection).match(/\(NOTE.*?\)/g)]).toEqual([['NOTE.MD'], ['(NOTE.MD)']]);

  writeFiles(collection.dir, { 'NOTE.MD': 'Edited' });
  expect(await contents(collection)).toContain('Edited');
  await collection.write((writer) => writer.erase([id]));
  expect([notes(), indexOf(collection).includes('NOTE')]).toEqual([[], false]);
});

test.skipIf(process.platform === 'win32').each(['', 'memory'])(
  'a link to a folder that is not there is an error, not an empty memory (%j below it)',
  async (below) => {
    const root = tempFolder({ [join('synced', below, 'a.md')]: 'Kept' });
    const [link, synced] = [join(root, 'link'), join(root, 'synced')];
    symlinkSync(synced, link);
    const running = await reopened({ dir: join(link, below) });
    renameSync(synced, `${synced}-away`);

    const error = `${link} is a link to ${synced}, which is not there`;
    await expect(collectionAt(running.dir).refresh()).rejects.toThrow(error);
    await expect(save(running, 'New')).rejects.toThrow(error);
    expect(existsSync(synced)).toBe(false);
    renameSync(`${synced}-away`, synced);
    expect([await contents(running), await running.history()]).toEqual([['Kept'], []]);
  },
);

test("a file in the place of the memory's folder is named, not taken for an empty memory", async () => {
  const collection = await reopened({ dir: join(tempFolder({ memory: 'A note' }), 'memory') });
  expect(collection.problems()).toMatchObject([{ reason: expect.stringContaining('Move that file away') }]);
});

test('a fact that another agent wrote says so, also after it is pinned, until its text is changed', async () => {
  const collection = await collectionOf({
    'agent.md': '---\nname: agent\nmetadata:\n  node_type: memory\n  originSessionId: sess_1\n---\nOne',
    'hand.md': 'Two',
  });
  await save(collection, 'Three', { source: 'agent', chatId: 'chat-1' });
  await save(collection, 'Over MCP', { source: 'agent' });
  const byAgents = async () =>
    (await reopened(collection))
      .all()
      .flatMap(({ file, byAnotherAgent }) => (byAnotherAgent ? basename(file) : []));
  await collection.write((writer) => writer.update('agent', { pinned: true }, 'user'));
  expect(await byAgents()).toEqual(['agent.md', 'over-mcp.md']);
  await collection.write((writer) => writer.update('agent', { content: 'Four' }, 'user'));
  expect(await byAgents()).toEqual(['over-mcp.md']);
});
