import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { programPath } from './programs.ts';
import { windowsWith } from './testing/processes.ts';

const GIT = 'C:\\Program Files\\Git\\cmd\\git.exe';

test("on Windows a clone's own git.exe is never run, even with the working directory on the PATH", () => {
  const files = ['git.exe', 'tools\\git.exe', '\\git.exe', 'C:git.exe', GIT];
  const machine = windowsWith(files, { Path: '.;;tools;\\;C:;"C:\\Program Files\\Git\\cmd"' });
  expect(programPath('git', machine)).toBe(GIT);
});

test('a program that is not installed is not left for Windows to find', () => {
  expect(programPath('git', windowsWith(['git.exe']))).toBe('C:\\Windows\\System32\\git.exe');
});

test('other systems look a name up themselves', () => {
  expect(programPath('git', { ...windowsWith([]), platform: 'darwin' })).toBe('git');
});

test('no code starts a program by its bare name', () => {
  const bare = readdirSync('main', { recursive: true })
    .filter((file) => file.endsWith('.ts') && !/\.(test|live)\.|testing/.test(file))
    .filter((file) => /\b(spawn|execFile)(Sync)?\)?\(\s*'\w/.test(readFileSync(`main/${file}`, 'utf8')));
  expect(bare).toEqual([]);
});
