import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { tryLock, withLock } from './lock.ts';
import { tempFolder } from './testing/folders.ts';

const LONG_AGO = new Date(0);

test('callers take turns, a failure releases, and nothing is left', async () => {
  const folder = tempFolder();
  const path = join(folder, 'new', 'lock');
  await expect(withLock(path, () => Promise.reject(new Error('failed')))).rejects.toThrow('failed');
  let count = 0;
  const increment = async (): Promise<void> => {
    count = (await setTimeout(1, count)) + 1;
  };
  await Promise.all(Array.from({ length: 20 }, () => withLock(path, increment)));
  expect([count, readdirSync(join(folder, 'new'))]).toEqual([20, []]);
});

test('locks in one directory are independent', async () => {
  const folder = tempFolder();
  expect(await withLock(join(folder, 'a'), () => withLock(join(folder, 'a.b'), async () => 'both'))).toBe(
    'both',
  );
});

test.runIf(process.platform === 'linux')(
  'a frozen holder keeps the lock, and a killed one loses it at once',
  async () => {
    const folder = tempFolder();
    const path = join(folder, 'lock');
    const script = `const { withLock } = await import(${JSON.stringify(new URL('lock.ts', import.meta.url))});
    await withLock(process.argv[1], () => new Promise(() => setInterval(console.log, 10)));`;
    const holder = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script, path]);
    onTestFinished(() => void holder.kill('SIGKILL'));
    await once(holder.stdout, 'data');
    holder.kill('SIGSTOP');
    for (const name of readdirSync(folder)) utimesSync(join(folder, name), LONG_AGO, LONG_AGO);
    expect(await tryLock(path)).toBeUndefined();

    holder.kill('SIGKILL');
    await once(holder, 'close');
    const lock = await tryLock(path);
    expect(lock?.isHeld()).toBe(true);
    lock?.release();
    expect(readdirSync(folder)).toEqual([]);
  },
);

test('a lock that another machine dated an hour ahead expires like any other', async () => {
  const path = join(tempFolder(), 'lock');
  const claim = `${path}.00000000-1-1-0123456789ab`;
  const inAnHour = new Date(Date.now() + 3_600_000);
  writeFileSync(claim, '');
  utimesSync(claim, inAnHour, inAnHour);
  expect(await tryLock(path)).toBeUndefined();

  const now = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 31_000);
  const lock = await tryLock(path).finally(() => now.mockRestore());

  expect(lock?.isHeld()).toBe(true);
  lock?.release();
});

test('a holder on another machine keeps the lock until it falls silent', async () => {
  const path = join(tempFolder(), 'lock');
  const claim = `${path}.00000000-1-1-0123456789ab`;
  writeFileSync(claim, '');
  expect(await tryLock(path)).toBeUndefined();
  utimesSync(claim, LONG_AGO, LONG_AGO);
  expect(await withLock(path, async () => 'taken')).toBe('taken');
});
