import fs, { existsSync, mkdirSync, readdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { systemClock as clock } from '../../platform/clock.ts';
import { everythingIn, tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { collectionAt, contents, indexOf, save } from '../store/testing/collections.ts';
import { locateProject } from './location.ts';
import { recordProject } from './project-record.ts';
import { relink } from './relink.ts';

async function twoProjects() {
  const [root, oldFolder, folder] = [tempFolder(), tempFolder(), tempFolder()];
  const [old, now] = [await locateProject(oldFolder, root), await locateProject(folder, root)];
  for (const location of [old, now]) await recordProject(location);
  return { old, now, run: () => relink({ oldFolder, folder, root, clock }) };
}

async function folderWith(fact, dir = tempFolder()) {
  const memory = collectionAt(dir);
  await save(memory, fact);
  await memory.close();
  return dir;
}

const link = (target, path) => symlinkSync(target, path, 'junction');
const factsIn = (dir) => contents(collectionAt(dir));
const BOTH = ['We deploy on Mondays', 'We use pnpm'];

function breakRenames(fault) {
  const rename = fs.renameSync;
  vi.spyOn(fs, 'renameSync').mockImplementation((from, to) => {
    fault(from, to);
    rename(from, to);
  });
  syncBuiltinESMExports();
}

function mendRenames() {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
}
afterEach(mendRenames);

test('a project whose memory is a link to a synced folder keeps that folder, and its new facts join it', async () => {
  const { old, now, run } = await twoProjects();
  const synced = await folderWith('We use pnpm');
  link(synced, old.memoryDir);
  await folderWith('We deploy on Mondays', now.memoryDir);
  await run();

  expect([realpathSync(now.memoryDir), existsSync(old.dir)]).toEqual([realpathSync(synced), false]);
  expect(await factsIn(synced)).toEqual(BOTH);
});

test('facts move into a linked folder on another disk, with the work log', async () => {
  const { old, now, run } = await twoProjects();
  link(await folderWith('We use pnpm'), now.memoryDir);
  writeFiles(await folderWith('We deploy on Mondays', old.memoryDir), { 'work-log.md': '# Work log\n' });
  breakRenames((from) => {
    if (from.startsWith(old.memoryDir) && from.endsWith('.md'))
      throw Object.assign(new Error(), { code: 'EXDEV' });
  });
  await run();

  expect(await factsIn(now.memoryDir)).toEqual(BOTH);
  expect(existsSync(join(now.memoryDir, 'work-log.md'))).toBe(true);
  expect(readdirSync(now.dir).sort()).toEqual(['memory', 'project.json']);
});

test('of two linked folders, the old one is copied and left as it was', async () => {
  const { old, now, run } = await twoProjects();
  const synced = await folderWith('We use pnpm');
  const before = everythingIn(synced);
  link(synced, old.memoryDir);
  link(await folderWith('We deploy on Mondays'), now.memoryDir);
  await run();

  expect(await factsIn(now.memoryDir)).toEqual(BOTH);
  expect(everythingIn(synced)).toEqual(before);
});

test('a whole project directory that is a link is copied and left as it was', async () => {
  const { old, now, run } = await twoProjects();
  const synced = join(tempFolder(), 'shop');
  await folderWith('We use pnpm', old.memoryDir);
  fs.renameSync(old.dir, synced);
  link(synced, old.dir);
  const before = everythingIn(synced);
  await folderWith('We deploy on Mondays', now.memoryDir);
  await run();

  expect(await factsIn(now.memoryDir)).toEqual(BOTH);
  expect([everythingIn(synced), existsSync(old.dir)]).toEqual([before, false]);
});

test.each([
  ['both are links to it', () => tempFolder()],
  ['the new one is a link to the old', (old) => old.memoryDir],
  ['the old one is a link to the new', (_old, now) => now.memoryDir],
])('two stores that are one folder are relinked at once when %s', async (_how, realOf) => {
  const { old, now, run } = await twoProjects();
  const real = await folderWith('We use pnpm', realOf(old, now));
  for (const { memoryDir } of [old, now]) if (memoryDir !== real) link(real, memoryDir);
  await run();

  expect([await factsIn(now.memoryDir), existsSync(old.dir)]).toEqual([['We use pnpm'], false]);
});

test('a link that leads nowhere is an error for reading, saving and relinking, and is left alone', async () => {
  const { old, now, run } = await twoProjects();
  const unmounted = join(tempFolder(), 'drive');
  link(unmounted, old.memoryDir);
  const memory = collectionAt(old.memoryDir);
  for (const attempt of [() => memory.refresh(), () => save(memory, 'We use pnpm'), run]) {
    await expect(attempt()).rejects.toThrow(/memory is a link to .*drive.*, which is not there/);
  }

  mkdirSync(unmounted);
  await folderWith('We use pnpm', unmounted);
  await run();
  expect(await factsIn(now.memoryDir)).toEqual(['We use pnpm']);
});

test('a relink that is cut off at any rename and run again gives what an unbroken one gives', async () => {
  async function relinked(cutOffAt) {
    const { old, now, run } = await twoProjects();
    writeFiles(old.dir, { 'memory/MEMORY.md': '# Notes\n- A note\n', 'learning/rules.md': '- Old rule\n' });
    writeFiles(now.dir, { 'learning/rules.md': '- New rule\n' });
    const [from, to] = [collectionAt(old.memoryDir), collectionAt(now.memoryDir)];
    await save(from, 'Port 4100', { title: 'Port' });
    await save(from, 'We use pnpm');
    await save(to, 'Port of Kiel', { title: 'Port' });
    let renames = 0;
    breakRenames((_from, to) => {
      if (!to.includes('.lock') && ++renames >= cutOffAt) throw new Error('Killed');
    });
    const wasCutOff = await run().then(
      () => false,
      () => true,
    );
    mendRenames();
    if (wasCutOff) await run();
    const result = {
      facts: await contents(to),
      lines: indexOf(to).split('\n').sort(),
      history: (await collectionAt(now.memoryDir).history()).map(({ ref, after }) => [ref.id, after]).sort(),
      rules: readFileSync(join(now.learningDir, 'rules.md'), 'utf8'),
    };
    return { wasCutOff, result };
  }

  const { result: unbroken } = await relinked(Infinity);
  let cutOffAt = 1;
  for (let last = await relinked(cutOffAt); last.wasCutOff; last = await relinked(++cutOffAt)) {
    expect(last.result).toEqual(unbroken);
  }
  expect(cutOffAt).toBeGreaterThan(4);
});
