import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commitAll, git, tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { chatIn } from '../testing/chat.ts';
import { inspectLine } from './command-line.ts';

function project() {
  const folder = tempFolder({ 'a.txt': 'one\n', 'src/b.ts': 'two\n' });
  commitAll(folder);
  const outside = tempFolder({ 'deep/secret': 'x', 'a.txt': 'x' });
  symlinkSync(join(outside, 'deep'), join(folder, 'out'));
  symlinkSync(join(outside, 'a.txt'), join(folder, 'src/leak'));
  return folder;
}

async function isHarmless(line, folder, { env = process.env, protectedDirs = [] } = {}) {
  const { parts } = await inspectLine(line, { folder, protectedDirs, env });
  return parts?.every((part) => part.harmless) ?? false;
}

async function harmlessAmong(lines) {
  const folder = project();
  const found = [];
  for (const line of lines) if (await isHarmless(line, folder)) found.push(line);
  return found;
}

test('everyday reading commands are harmless', async () => {
  const lines = [
    ...['pwd', 'ls -la src', 'cat a.txt src/../a.txt', 'head -n 5 a.txt', 'tail -20 a.txt', 'wc -l a.txt'],
    ...['git status -sb', 'git --no-pager log --oneline -5', 'git diff HEAD~1 -U5 -- src', 'git branch -a'],
    ...['git show HEAD:a.txt', 'git log --format="%h %s" -n3', 'git blame -L 1,2 a.txt', 'git grep -n one'],
    ...['grep -rn "/api/users" . --include="*.ts" --exclude-dir .git', "rg -n -g '*.ts' 'a|b$' src"],
    ...["find . -name '*.ts' -not -path './.git/*' | sort | uniq -c", "sed -n '1,20p' a.txt"],
    ...['grep -rn one . --include=*.ts', 'grep -rn -- "--flag" src', 'rg "(a$|b$)"', 'git -C src log -3'],
    ...["sed -n '1,20p;40,$p' a.txt", "sed -n '/one/,/^}/p' a.txt", "printf '%s\\n' '--- a'", 'ls x || true'],
    ...['git diff @{u}', 'git show stash@{0}', 'git rev-list --count HEAD', 'du -sh src'],
    ...['tree -L 2 -I node_modules', 'test -f a.txt && stat a.txt', "cat a.txt | tr -d '\\r'"],
    ...[
      `cat ${'a/'.repeat(1_000)}`,
      'cd src && ls',
      'git status && echo --- && git diff --stat 2>&1 | head',
      'ls 2>/dev/null; pwd',
    ],
  ];
  expect(await harmlessAmong(lines)).toEqual(lines);
});

test.each([
  ['write', ['ls > x', 'sort -o x a.txt', 'sort -ro x a.txt', 'sort --out=x a.txt', 'uniq a.txt x']],
  [
    'write too',
    ['uniq a.txt -c', 'sed -i 1p a.txt', "sed -n '1w x' a.txt", 'find . -delete', 'find . -fprint x'],
  ],
  ['write through git', ['git diff --output=x', 'git log --outp=x', 'git branch new', 'git branch -D main']],
  ['hide a flag', ['git log --grep -- --output=x', 'git log --pretty --output=x', 'git diff "--out"put=x']],
  [
    'execute',
    ['find . -exec ls \\;', 'rg --pre ./x a', 'rg -z a', 'sort --compress-program=x', 'ls | xargs cat'],
  ],
  [
    'execute through git',
    ['git -c core.pager=x log', 'git diff --ext-diff', 'git grep -Ox a', 'git status -v'],
  ],
  [
    'chain',
    ['ls; touch x', 'ls && touch x', 'ls\ntouch x', 'ls $(touch x)', 'ls | tee x', 'PAGER=x git log'],
  ],
  ['name another program', ['./ls', 'src/cat a.txt', 'env ls', 'git st', 'constructor', 'git toString']],
  ['leave', ['cat ../x', 'ls /', 'cat ~/x', 'cat $HOME/x', 'cat *', 'git -C .. log', 'git diff ../x a.txt']],
  [
    'leave by a link',
    ['cat out/secret', 'cat out/../a.txt', 'grep -R x .', 'rg -L x', 'find -L .', 'ls out'],
  ],
  ['leave after cd', ['cd .. && ls', 'cd && ls', 'cd - && ls', 'cd out && ls', 'cd src && cat leak']],
  ['leave by a search', ['grep src/leak -e x', 'grep -f ../x a.txt', 'rg --files ..', 'rg x ../absent']],
  ['write by a script', ["sed -n '1p;w x' a.txt", "sed -n '/a/w x/p' a.txt", "sed -n '/[/p;/]/p' a.txt"]],
  ['write by a flag', ['tree -Lo 2 x', 'file -C', 'find -- . -delete', 'git -C src diff --output=x']],
  ['set a variable', ['printf -v PATH x', "printf '%n' PATH", "test -v 'a[0]'"]],
  ['leave by a folder', ['git -C out log', 'git -C src diff leak b.ts', 'grep -- -x ../x', 'du ..']],
  ['expand', ['ls --include=*/..', 'ls @{a,b}', 'echo "$(pwd)"']],
  ['read .git', ['cat .git/config', 'cd .git && ls']],
])('look-alikes that %s are not', async (_, lines) => {
  expect(await harmlessAmong(lines)).toEqual([]);
});

test("a program of the project's that stands in for the system's is not harmless", async () => {
  const folder = tempFolder({ 'bin/ls': '', cat: '' });
  const withPath = (dir) => ({ env: { PATH: `${dir}${delimiter}${process.env.PATH}` } });
  expect(await isHarmless('ls', folder, withPath(join(folder, 'bin')))).toBe(false);
  expect(await isHarmless('cat x', folder, withPath(''))).toBe(false);
  expect(await isHarmless('cd bin && ls', folder, withPath('.'))).toBe(false);
  expect(await isHarmless('wc x', folder, withPath(join(folder, 'bin')))).toBe(true);
});

test.each([
  ['posix', '/bin/sh'],
  ['cmd', 'cmd.exe'],
])('a line for the %s shell %s is not judged as bash', async (kind, path) => {
  const surroundings = { folder: tempFolder(), protectedDirs: [], env: process.env };
  expect(await inspectLine('ls', surroundings, { kind, path, name: path })).toEqual({ toRun: 'ls' });
});

test('under Git Bash reading is harmless, unless Windows could take a path or a program for another', async () => {
  const folder = tempFolder({ 'src/a.ts': '', 'bin/cat.exe': '' });
  const surroundings = { folder, protectedDirs: [], env: { Path: join(folder, 'bin') } };
  const shell = { kind: 'git-bash', path: 'C:\\Git\\bin\\bash.exe', name: 'Git Bash' } as const;
  const harmless = async (line) =>
    (await inspectLine(line, surroundings, shell)).parts?.every((part) => part.harmless) ?? false;
  for (const line of ['ls', 'grep -rn total . | head', 'wc ./src/a.ts'])
    expect(await harmless(line), line).toBe(true);
  for (const line of [
    "ls '..\\x'",
    'ls C:/x',
    'ls D:x',
    'grep /c/x',
    'ls src/..',
    "ls '.. '",
    'ls src./a',
    'cat src/a.ts',
  ])
    expect(await harmless(line), line).toBe(false);
});

test('a search that would walk into the memory store is not harmless', async () => {
  const folder = tempFolder({ 'store/fact.md': '' });
  expect(await isHarmless('grep -r port', folder, { protectedDirs: [join(folder, 'store')] })).toBe(false);
});

describe('git', () => {
  test('is not harmless where it would read above or beside the project', async () => {
    const folder = project();
    expect(await isHarmless('git status', join(folder, 'src'))).toBe(true);
    expect(await isHarmless('git show HEAD:a.txt', join(folder, 'src'))).toBe(false);
    git(folder, 'config', 'core.worktree', tempFolder());
    expect(await isHarmless('git diff', folder)).toBe(false);
  });

  test("runs none of the programs that a repository's settings name", async () => {
    const attributes = '* diff=mine filter=mine\n';
    const chat = await chatIn({ 'a.txt': 'one\n', 'b.txt': 'same\n', '.gitattributes': attributes });
    writeFiles(chat.folder, { 'sub/c.txt': 'one\n', 'sub/.gitattributes': '* filter=inner\n' });
    commitAll(join(chat.folder, 'sub'));
    commitAll(chat.folder);
    const spy = join(tempFolder({ spy: '#!/bin/sh\ntouch "$0.ran"\ncat\n' }), 'spy');
    chmodSync(spy, 0o755);
    for (const key of [
      'core.fsmonitor',
      'core.pager',
      'diff.external',
      'diff.mine.textconv',
      'filter.mine.clean',
    ])
      git(chat.folder, 'config', key, spy);
    git(chat.folder, 'config', 'filter.mine.required', 'true');
    git(join(chat.folder, 'sub'), 'config', 'filter.inner.clean', spy);
    writeFiles(chat.folder, {
      'a.txt': 'two\n',
      'b.txt': 'same\n',
      'sub/c.txt': 'two\n',
      '.git/hooks/keep': '',
    });
    symlinkSync(spy, join(chat.folder, '.git/hooks/post-index-change'));
    chat.user.mode = 'read-only';

    for (const command of ['status', 'log -p', 'show', 'blame a.txt', 'grep one', 'ls-files -m', 'diff']) {
      const { output } = await chat.call('run_command', { command: `git ${command} | cat` });
      expect([command, output, existsSync(`${spy}.ran`)]).toEqual([
        command,
        expect.not.stringMatching(/read-only|fatal|error/),
        false,
      ]);
    }
    expect(chat.ofKind('tool').at(-1)).toMatchObject({
      subject: 'git diff | cat',
      output: expect.stringContaining('-one\n+two'),
    });
  });
});

test('a search of the whole project runs unasked, and shows nothing from .git', async () => {
  const folder = project();
  git(folder, 'config', 'remote.origin.url', 'https://me:one@example.test');
  const { rgPath } = await import('@vscode/ripgrep');
  const env = { ...process.env, PATH: `${dirname(rgPath)}${delimiter}${process.env.PATH}` };
  const lines = ['grep -rn one .', 'grep one --recursive', 'rg -uu one .', "rg --iglob '*' -- one ."];
  for (const line of lines) {
    const { parts, toRun } = await inspectLine(line, { folder, protectedDirs: [], env });
    const found = execFileSync('bash', ['-c', toRun], { cwd: folder, env, encoding: 'utf8' });
    expect([parts[0].harmless, found], line).toEqual([true, expect.stringMatching(/^\S*a.txt\S*\n$/)]);
  }
});

test('in a subfolder of a repository, an unasked diff shows nothing from outside it', async () => {
  const top = tempFolder({ 'app/a.txt': 'inside\n', 'apple/b.txt': 'outside\n' });
  commitAll(top);
  writeFiles(top, { 'app/a.txt': 'inside too\n', 'apple/b.txt': 'outside too\n' });
  const folder = join(top, 'app');
  for (const line of ['git diff', 'git log -p', 'git show', `git -C '${folder}' diff 2>&1 | cat`]) {
    const { toRun } = await inspectLine(line, { folder, protectedDirs: [], env: process.env });
    const shown = execFileSync('bash', ['-c', toRun], { cwd: folder, encoding: 'utf8' });
    expect(shown.match(/^\+(in|out)side/gm), line).toEqual(['+inside']);
  }
});
