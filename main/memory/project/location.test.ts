import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { commitAll, git, tempFolder } from '../../platform/testing/folders.ts';
import { locateProject, locationOf, memoriesRoot } from './location.ts';

test.skipIf(process.platform === 'win32')("uses ZCode's names exactly", async () => {
  const nameOf = async (folder: string) => basename((await locateProject(folder, tempFolder())).dir);
  expect(await nameOf('/home/dev/My Shop')).toBe('my-shop-aac316b91080f8fc');
  expect(await nameOf('/home/dev/结算')).toBe('project-18393b1b21880404');
  expect(await nameOf(`/home/dev/${'a'.repeat(60)}`)).toMatch(/^a{48}-[0-9a-f]{16}$/);
});

test('the root is the variable, else the configured directory, else ~/.zcode', () => {
  const plain = tempFolder({ '.zcode/cli/config.json': '{ broken' });
  const configured = tempFolder({ '.zcode/cli/config.json': '\ufeff{"storage":{"dir":"~/data"}}' });
  expect(memoriesRoot({ ZCODE_STORAGE_DIR: '' }, plain)).toBe(join(plain, '.zcode/cli/memories'));
  expect(memoriesRoot({}, configured)).toBe(join(configured, 'data/cli/memories'));
  expect(memoriesRoot({ ZCODE_STORAGE_DIR: join(plain, 'cli/') }, configured)).toBe(
    join(plain, 'cli/memories'),
  );
});

test('look-alike paths do not share memory, and a symlink or a trailing slash does', async () => {
  const names = ['仓库', '商店', 'a-b', 'a/b', 'x/app', 'y/app'];
  const [base, root] = [tempFolder(Object.fromEntries(names.map((name) => [`${name}/f`, '']))), tempFolder()];
  symlinkSync(join(base, '仓库'), join(base, 'link'));
  const dirsOf = (folders: string[]) =>
    Promise.all(folders.map(async (name) => (await locateProject(`${base}/${name}`, root)).dir));

  expect(new Set(await dirsOf(names)).size).toBe(names.length);
  expect(new Set(await dirsOf(['仓库', '仓库/', 'link'])).size).toBe(1);
  expect(readdirSync(root)).toEqual([]);
});

test('worktrees and subfolders belong to the main checkout, and a nested repository to itself', async () => {
  const [repo, elsewhere, root] = [tempFolder({ 'src/a': '' }), tempFolder(), tempFolder()];
  commitAll(repo);
  git(repo, 'worktree', 'add', join(elsewhere, 'tree'));
  for (const folder of [join(repo, 'src'), join(elsewhere, 'tree'), join(elsewhere, 'tree/src')]) {
    expect(await locateProject(folder, root)).toEqual(locationOf(repo, root));
  }
  commitAll(join(repo, 'src'));
  expect((await locateProject(join(repo, 'src'), root)).folder).toBe(join(repo, 'src'));
});

test("a bare repository's worktrees share memory", async () => {
  const [repo, base, root] = [tempFolder({ a: '' }), tempFolder(), tempFolder()];
  commitAll(repo);
  git(base, 'clone', '--bare', repo, 'shop.git');
  for (const name of ['one', 'two']) git(join(base, 'shop.git'), 'worktree', 'add', join(base, name));
  expect(await locateProject(join(base, 'one'), root)).toEqual(await locateProject(join(base, 'two'), root));
});

test('what ZCode stored for a subfolder is found', async () => {
  const [repo, root] = [tempFolder({ 'src/a': '' }), tempFolder()];
  commitAll(repo);
  const stored = locationOf(join(repo, 'src'), root);
  mkdirSync(stored.memoryDir, { recursive: true });
  expect(await locateProject(join(repo, 'src'), root)).toEqual(stored);
});

test('a repository at the home directory does not count', async () => {
  const folder = join(homedir(), 'notes');
  mkdirSync(folder);
  git(homedir(), 'init', '-q');
  expect(basename((await locateProject(folder, tempFolder())).folder)).toBe('notes');
});
