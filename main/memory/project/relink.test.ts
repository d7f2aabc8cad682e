import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { systemClock as clock } from '../../platform/clock.ts';
import { fingerprintOf, isFingerprint, isReplaced, isSameProject } from '../../platform/fingerprint.ts';
import { commitAll, git, tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { collectionAt, contents, indexOf, save } from '../store/testing/collections.ts';
import { locateProject } from './location.ts';
import { recordProject } from './project-record.ts';
import { findRelinks, relink } from './relink.ts';

function workspace() {
  const [base, root] = [tempFolder({ 'shop/a.txt': 'a' }), tempFolder()];
  async function open(folder: string) {
    const location = await locateProject(folder, root);
    await recordProject(location);
    return { ...location, memory: collectionAt(location.memoryDir) };
  }
  return { base, root, open, oldFolder: join(base, 'shop'), folder: join(base, 'store') };
}

type Step = (folder: string) => unknown;
const nothing: Step = () => undefined;
const amend: Step = (folder) => git(folder, 'commit', '--amend', '-m', 'Other');

test.each<[string, Step, Step]>([
  ['a repository', commitAll, nothing],
  ['a repository whose first commit was amended', commitAll, amend],
  ['a repository that was empty', (folder) => git(folder, 'init', '-q'), commitAll],
  ['a plain folder', nothing, nothing],
  ['a plain folder that became a repository', nothing, commitAll],
])('%s that is renamed is offered its memory and learning', async (_kind, before, meanwhile) => {
  const { root, open, oldFolder, folder } = workspace();
  before(oldFolder);
  const old = await open(oldFolder);
  await save(old.memory, 'We use pnpm');
  writeFiles(old.learningDir, { 'rules.md': '- A rule\n' });
  meanwhile(oldFolder);
  expect(
    await isReplaced(JSON.parse(readFileSync(join(old.dir, 'project.json'), 'utf8')).fingerprint, oldFolder),
  ).toBe(false);
  renameSync(oldFolder, folder);

  const moved = await open(folder);
  expect(await findRelinks(folder, root)).toEqual([{ oldFolder, dir: old.dir, memories: 1 }]);
  expect(await findRelinks(tempFolder(), root)).toEqual([]);
  expect(await relink({ oldFolder, folder, root, clock })).toEqual({
    from: old.dir,
    to: moved.dir,
    moved: 1,
  });
  expect(await contents(moved.memory)).toEqual(['We use pnpm']);
  expect(readdirSync(moved.learningDir)).toEqual(['rules.md']);
  expect([existsSync(old.dir), await findRelinks(folder, root)]).toEqual([false, []]);
});

test('a second clone is offered the memory only once the original is gone', async () => {
  const { base, root, open, oldFolder, folder } = workspace();
  commitAll(oldFolder);
  await save((await open(oldFolder)).memory, 'We use pnpm');
  git(base, 'clone', '-q', oldFolder, folder);
  expect(await findRelinks(folder, root)).toEqual([]);
  rmSync(oldFolder, { recursive: true });
  expect(await findRelinks(folder, root)).toHaveLength(1);
});

test('an unrelated repository at the old path inherits nothing, and the moved one still gets it all', async () => {
  const { root, open, oldFolder, folder } = workspace();
  commitAll(oldFolder);
  await save((await open(oldFolder)).memory, 'We use pnpm');
  renameSync(oldFolder, folder);
  writeFiles(oldFolder, { 'b.txt': 'b' });
  commitAll(oldFolder);
  expect(await findRelinks(folder, root)).toHaveLength(1);

  const stranger = await open(oldFolder);
  expect([await contents(stranger.memory), await findRelinks(oldFolder, root)]).toEqual([[], []]);
  await save(stranger.memory, 'We use yarn');
  await relink({ oldFolder, folder, root, clock });
  expect(await contents((await open(folder)).memory)).toEqual(['We use pnpm']);
  expect(await contents(stranger.memory)).toEqual(['We use yarn']);
});

test('a fresh shallow clone at the same path is the same project', async () => {
  const { base, oldFolder: origin, folder } = workspace();
  commitAll(origin);
  const clone = () => git(base, 'clone', '-q', '--depth=1', pathToFileURL(origin).href, folder);
  clone();
  const fingerprint = JSON.parse(JSON.stringify(await fingerprintOf(folder)));
  expect(isFingerprint(fingerprint)).toBe(true);
  git(origin, 'commit', '--allow-empty', '-m', 'Later');
  rmSync(folder, { recursive: true });
  clone();
  expect([await isSameProject(fingerprint, folder), await isReplaced(fingerprint, folder)]).toEqual([
    true,
    false,
  ]);
});

test('relinking merges with what the new folder has, and loses nothing', async () => {
  const { root, open, oldFolder, folder } = workspace();
  mkdirSync(folder);
  const [old, now] = [await open(oldFolder), await open(folder)];
  writeFiles(old.dir, {
    'memory/MEMORY.md': '- A note\n',
    'memory/long.md': 'x'.repeat(5_000),
    'memory/cut.md': '---\nname: cu',
  });
  writeFiles(old.learningDir, { 'rules.md': '- Old rule', 'ledger.json': '[{"key":"a"}]' });
  writeFiles(now.learningDir, { 'rules.md': '- New rule\n', 'ledger.json': '[{"key":"b"}]' });
  await Promise.all([
    save(old.memory, 'Shared', { tags: ['old'] }),
    save(old.memory, 'Port 4100', { title: 'Port' }),
  ]);
  await Promise.all([
    save(now.memory, 'shared.', { tags: ['new'] }),
    save(now.memory, 'Port of Kiel', { title: 'Port' }),
  ]);
  await relink({ oldFolder, folder, root, clock });

  expect(await contents(now.memory)).toEqual([
    'A note',
    'Port 4100',
    'Port of Kiel',
    'shared.',
    'x'.repeat(5_000),
  ]);
  expect(now.memory.get('shared')?.tags).toEqual(['new', 'old']);
  expect(await now.memory.history('port-2')).toMatchObject([{ after: 'Port 4100', source: 'user' }]);
  expect(indexOf(now.memory).trimEnd().split('\n')).toHaveLength(5);
  expect(now.memory.problems()).toHaveLength(1);
  expect(readFileSync(join(now.learningDir, 'rules.md'), 'utf8')).toBe('- Old rule\n- New rule\n');
  expect(JSON.parse(readFileSync(join(now.learningDir, 'ledger.json'), 'utf8'))).toHaveLength(2);
  expect(existsSync(old.dir)).toBe(false);
});

test('a wrong old folder is named', async () => {
  const { root, oldFolder: folder } = workspace();
  await expect(relink({ oldFolder: join(folder, 'never'), folder, root, clock })).rejects.toMatchObject({
    code: 'not-found',
  });
  await expect(relink({ oldFolder: folder, folder, root, clock })).rejects.toThrow('is this project already');
});

test('a damaged project.json is kept beside the new one', async () => {
  const { open, oldFolder } = workspace();
  const { dir } = await open(oldFolder);
  writeFiles(dir, { 'project.json': '{ "folder": "/home/dev/sh' });

  await open(oldFolder);

  const [record, copy = ''] = readdirSync(dir).sort();
  expect(JSON.parse(readFileSync(join(dir, record ?? ''), 'utf8')).folder).toBe(oldFolder);
  expect(readFileSync(join(dir, copy), 'utf8')).toBe('{ "folder": "/home/dev/sh');
});

test('a record that cannot be renewed does not keep the project from its memory', async () => {
  const { root, open, oldFolder } = workspace();
  const { dir, memory } = await open(oldFolder);
  await save(memory, 'We use pnpm');
  utimesSync(join(dir, 'project.json'), 1, 1);
  // A directory in the place of a dead holder's claim cannot be cleared, so the lock fails even for root.
  const claim = join(root, 'projects.lock.00000000-1-1-000000000000');
  mkdirSync(claim);
  utimesSync(claim, 1, 1);

  expect(await contents((await open(oldFolder)).memory)).toEqual(['We use pnpm']);
  await expect(open(tempFolder())).rejects.toMatchObject({ code: 'storage' });
});
