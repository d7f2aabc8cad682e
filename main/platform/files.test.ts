import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readIfPresent, waitsBetweenTries, writeAtomic } from './files.ts';
import { tempFolder } from './testing/folders.ts';

test('writes at once leave one of them whole, and no temporary file', async () => {
  const folder = tempFolder();
  await Promise.all(
    ['a', 'b', 'c'].map((letter) => writeAtomic(join(folder, 'new/file'), letter.repeat(300_000))),
  );
  const text = readFileSync(join(folder, 'new/file'), 'utf8');
  expect([text.length, new Set(text).size, readdirSync(join(folder, 'new'))]).toEqual([300_000, 1, ['file']]);
});

test.skipIf(process.platform === 'win32')(
  'a new file is owner-only, and an old one keeps its mode',
  async () => {
    const folder = tempFolder({ old: '' });
    chmodSync(join(folder, 'old'), 0o755);
    await Promise.all(['old', 'dir/new'].map((name) => writeAtomic(join(folder, name), 'x')));
    expect(['old', 'dir', 'dir/new'].map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([
      0o755, 0o700, 0o600,
    ]);
  },
);

test('a failure names the path and the cause, and leaves nothing behind', async () => {
  const folder = tempFolder({ file: '', 'dir/inner': '' });
  await expect(writeAtomic(join(folder, 'file/below'), '')).rejects.toThrow(
    `${join(folder, 'file')}: a file is in the place`,
  );
  await expect(writeAtomic(join(folder, 'dir'), '')).rejects.toMatchObject({ code: 'storage' });
  expect(readdirSync(folder)).toEqual(['dir', 'file']);
});

test('only a missing file reads as absent', async () => {
  const folder = tempFolder();
  expect(await readIfPresent(join(folder, 'none'))).toBeUndefined();
  await expect(readIfPresent(folder)).rejects.toThrow(`Could not read ${folder}`);
});

test.skipIf(process.platform === 'win32')('a named pipe reads as empty and holds nothing up', async () => {
  const pipe = join(tempFolder(), 'project.json');
  execFileSync('mkfifo', [pipe]);
  expect(await readIfPresent(pipe)).toHaveLength(0);
});

test('on Windows a rename waits for a virus scanner to let go, but not for ever, nor for a missing file', () => {
  const failing = (code, times) => () => {
    if (times-- > 0) throw Object.assign(new Error(code), { code });
  };
  expect([...waitsBetweenTries(failing('EPERM', 2), 'win32')]).toEqual([10, 20]);
  expect(() => [...waitsBetweenTries(failing('EBUSY', Infinity), 'win32')]).toThrow('EBUSY');
  expect(() => [...waitsBetweenTries(failing('ENOENT', 1), 'win32')]).toThrow('ENOENT');
  expect(() => [...waitsBetweenTries(failing('EPERM', 1), 'linux')]).toThrow('EPERM');
});
