import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { everythingIn, tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import {
  collectionAt,
  collectionOf,
  contents,
  draft,
  indexOf,
  manyFacts,
  reopened,
  save,
  snapshot,
} from './testing/collections.ts';
import { bundledSaver, run } from './testing/processes.ts';

const saver = bundledSaver();
const posix = process.platform !== 'win32';
const linesIn = (collection: { dir: string }): string[] => indexOf(collection).trimEnd().split('\n');

test('four processes saving 100 facts each leave 400 files and 400 index lines', async () => {
  const collection = await collectionOf();
  const runs = ['a', 'b', 'c', 'd'].map(
    (label) => run([saver, collection.dir, label, '100', label < 'c' ? 'watch' : '']).done,
  );
  const acknowledged = (await Promise.all(runs)).flatMap(({ lines }) => lines);

  expect(acknowledged).toHaveLength(400);
  expect(await contents(collection)).toEqual(acknowledged.sort());
  expect([linesIn(collection).length, new Set(linesIn(collection)).size]).toEqual([400, 400]);
  expect(await reopened(collection).then((fresh) => fresh.history())).toHaveLength(400);
  expect(readdirSync(join(collection.dir, '.tacit')).sort()).toEqual(['format-version', 'history.jsonl']);
});

test('the same text from three processes gives one file', async () => {
  const collection = await collectionOf(manyFacts());
  await Promise.all([1, 2, 3].map(() => run([saver, collection.dir, 'Same', '30', 'watch']).done));
  expect(await contents(collection)).toHaveLength(130);
});

test('after each of 20 kills nothing acknowledged is missing and the next save goes through', async () => {
  const { dir } = await collectionOf();
  const acknowledged: string[] = [];
  for (let round = 0; round < 20; round++) {
    const { child, done } = run([saver, dir, `Round ${round}`, '100000', 'watch']);
    await once(child.stdout ?? child, 'data');
    await setTimeout(round);
    child.kill('SIGKILL');
    acknowledged.push(...(await done).lines);

    const collection = await reopened({ dir });
    expect(collection.problems()).toEqual([]);
    expect(await contents(collection)).toEqual(expect.arrayContaining(acknowledged));
    expect(
      collection.all().filter(({ content, source }) => !content.endsWith('ends here.') || source !== 'user'),
    ).toEqual([]);
    acknowledged.push((await save(collection, `After ${round} ends here.`)).content);
    expect(linesIn(collection)).toHaveLength(collection.all().length);
    expect(readdirSync(join(dir, '.tacit')).sort()).toEqual(['format-version', 'history.jsonl']);
  }
});

test.runIf(posix)('a write that the system cuts short is named and damages nothing', async () => {
  const collection = await collectionOf({ 'MEMORY.md': `<!-- ${'x'.repeat(3_500)} -->\n` });
  const script = 'ulimit -f 8; exec "$0" "$@"';
  const { code, lines, error } = await run(
    ['-c', script, process.execPath, saver, collection.dir, 'Big', '100'],
    'sh',
  ).done;

  expect([code, error]).toEqual([
    1,
    expect.stringContaining(`Could not save to ${collection.dir}: the file would be larger`),
  ]);
  expect(await contents(collection)).toEqual(lines.sort());
  expect(linesIn(collection)).toHaveLength(lines.length + 1);
  expect(await reopened(collection).then((fresh) => fresh.history())).toHaveLength(lines.length);
});

test('a full disk is named, damages nothing, and is left behind once there is room', async ({ skip }) => {
  const disk = tempFolder();
  if (spawnSync('mount', ['-t', 'tmpfs', '-o', 'size=128k', 'tmpfs', disk]).status !== 0)
    skip('mounting needs root');
  onTestFinished(() => void spawnSync('umount', [disk]));
  const collection = collectionAt(join(disk, 'memory'));
  const { id } = await save(collection, 'Saved in time');
  const before = snapshot(collection.dir);
  expect(() => writeFileSync(join(disk, 'ballast'), Buffer.alloc(256 * 1024))).toThrow('ENOSPC');

  const full = `Could not save to ${collection.dir}: the disk is full`;
  await expect(save(collection, 'Too late')).rejects.toThrow(full);
  await expect(
    collection.write((writer) => writer.update(id, { content: 'Changed' }, 'user')),
  ).rejects.toThrow(full);
  expect(snapshot(collection.dir)).toEqual(before);
  rmSync(join(disk, 'ballast'));
  await save(collection, 'Room again');
  expect(await contents(collection)).toEqual(['Room again', 'Saved in time']);
});

test.runIf(posix)('an unwritable directory is named', async () => {
  const { dir } = await collectionOf({ 'a.md': 'Kept' });
  chmodSync(dirname(dir), 0o755);
  chmodSync(dir, 0o555);
  const { code, error } = await run([saver, dir, 'New', '1', 'unprivileged']).done;
  chmodSync(dir, 0o755);

  expect([code, error]).toEqual([
    1,
    expect.stringMatching(/^Could not save to .*memory.*: permission was denied/),
  ]);
  expect(readdirSync(dir)).toEqual(['a.md']);
});

test('a directory deleted in mid-write fails that write and is not brought back', async () => {
  const collection = await collectionOf();
  const writing = collection.write(async (writer) => {
    await writer.add(draft('Before'));
    rmSync(collection.dir, { recursive: true });
  });
  await expect(writing).rejects.toThrow(`Could not save to ${collection.dir}: the directory is gone`);
  expect(existsSync(collection.dir)).toBe(false);

  await save(collection, 'After');
  expect(everythingIn(collection.dir)).not.toContain('Before');
});

test('files built to exhaust memory are refused by a process that has 96 MB', async () => {
  const levels = Array.from(
    { length: 12 },
    (_, n) => `l${n + 1}: &l${n + 1} [${Array(9).fill(`*l${n}`).join(', ')}]`,
  );
  const { dir } = await collectionOf();
  const files = {
    'bomb.md': `---\nname: bomb\nl0: &l0 [x]\n${levels.join('\n')}\n---\nBoom`,
    'nested.md': `---\nname: ${'['.repeat(100_000)}\n---\nNested`,
    'MEMORY.md': '\n'.repeat(8_000_000),
    'huge.md': '',
  };
  writeFiles(dir, files);
  truncateSync(join(dir, 'huge.md'), 1024 ** 3);
  const { lines } = await run(['--max-old-space-size=96', saver, dir, 'New', '1', 'report']).done;

  const reasons = ['1,000,000 lines', 'aliases', '256 KB'].map((text) => ({
    reason: expect.stringContaining(text),
  }));
  expect(JSON.parse(lines[1] ?? '')).toMatchObject([2, reasons]);
});

test('a save that was half done when another process opened the store is recorded once', async () => {
  const collection = await collectionOf();
  await save(collection, 'We deploy from staging');
  const [{ file }] = collection.all();
  const aside = join(tempFolder(), 'fact');
  renameSync(file, aside);
  const other = await reopened(collection);
  await other.refresh();
  renameSync(aside, file);
  await other.refresh();
  expect(await other.history()).toHaveLength(1);

  await save(other, 'Prices are in cents');
  expect(await other.history()).toHaveLength(2);
});
