import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { askGit, envWithout, runGit } from './run-git.ts';
import { tempFolder } from './testing/folders.ts';
import { isRunning } from './testing/processes.ts';

const usual = { env: envWithout(), timeoutMs: 60_000 };
/** An alias is the plain way to have git start another program. */
const runScript = (script: string, options: object) =>
  runGit(['script'], { ...usual, cwd: tempFolder(), settings: [`alias.script=!${script}`], ...options });

test('input reaches git, and a failure comes with what git said', async () => {
  expect(await askGit(['stripspace'], { input: 'café \n\n' })).toBe('café');
  expect(await askGit(['--no-such-option'])).toBeUndefined();
  expect(await runGit(['--no-such-option'], usual)).toMatchObject({
    failure: 'failed',
    errors: expect.stringContaining('--no-such-option'),
  });
});

test.each([
  ['timed-out', 'sleep 600', { timeoutMs: 1 }],
  ['too-large', 'yes', { maxBytes: 1_000 }],
])('a git that would never end is cut short as %s', async (failure, script, options) => {
  expect((await runScript(script, options)).failure).toBe(failure);
});

test.skipIf(process.platform === 'win32')('stopping git ends what it started', async () => {
  const [cwd, stop] = [tempFolder(), new AbortController()];
  const result = runScript('sleep 600 & echo $! > next; mv next pid; wait', { cwd, signal: stop.signal });
  await expect.poll(() => existsSync(join(cwd, 'pid'))).toBe(true);
  stop.abort();

  expect((await result).failure).toBe('stopped');
  await expect.poll(() => isRunning(readFileSync(join(cwd, 'pid'), 'utf8'))).toBe(false);
});
