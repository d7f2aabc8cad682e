import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callTool } from '../../../e2e/scripted-provider.ts';
import { commitAll, tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { chatIn, memoryOf } from '../testing/chat.ts';

const EDIT = { path: 'a.txt', old_text: 'one', new_text: 'two' };

describe('asking', () => {
  test('an edit shows its diff first, and a denial reaches the model with its reason', async () => {
    const chat = await chatIn({ 'a.txt': 'one\n' });
    chat.user.answer = async () => ({ choice: 'deny', reason: 'Use three' });
    const item = await chat.call('edit_file', EDIT);

    expect(chat.asked).toMatchObject([{ status: 'waiting', diff: expect.stringContaining('-one\n+two') }]);
    expect(chat.asked[0]?.approval).toEqual({ always: 'Edit files in this project' });
    expect(item).toMatchObject({
      status: 'denied',
      output: expect.stringContaining('Use three'),
      denialReason: 'Use three',
    });
    expect(chat.read('a.txt')).toBe('one\n');
    expect(chat.activities).toEqual([
      { kind: 'denied', tool: 'edit_file', subject: 'a.txt', reason: 'Use three' },
    ]);
  });

  test('with nobody to ask the answer is no, and nothing is learnt from it', async () => {
    const chat = await chatIn();
    chat.user.answer = async () => undefined;
    expect((await chat.call('run_command', { command: 'touch made' })).status).toBe('denied');
    expect(readdirSync(chat.folder)).toEqual([]);
    expect(chat.activities).toEqual([]);
  });

  test.each([
    ['ask', ['edit_file', 'run_command'], 'done'],
    ['accept-edits', ['run_command'], 'done'],
    ['auto', [], 'done'],
    ['read-only', [], 'denied'],
  ] as const)('the mode %s asks about %j', async (mode, asked, status) => {
    const chat = await chatIn({ 'a.txt': 'one' });
    chat.user.mode = mode;
    expect((await chat.call('read_file', { path: 'a.txt' })).status).toBe('done');
    expect((await chat.call('run_command', { command: 'cat a.txt' })).status).toBe('done');
    expect((await chat.call('edit_file', EDIT)).status).toBe(status);
    expect((await chat.call('run_command', { command: 'sleep 0' })).status).toBe(status);
    expect(chat.asked.map(({ name }) => name)).toEqual(asked);
  });

  test.each([
    ['ask', ['edit_file', 'run_command']],
    ['accept-edits', ['run_command']],
  ] as const)('a small fix in the mode %s asks only about %j', async (mode, asked) => {
    const chat = await chatIn({ 'a.txt': 'one\n', 'a.test.js': '' });
    commitAll(chat.folder);
    chat.user.mode = mode;
    const run = (command) => callTool('run_command', { command });
    chat.provider.chat.reply(
      ...[run('git status'), run('git log --oneline -5'), run('grep -rn one .')],
      ...[callTool('read_file', { path: 'a.txt' }), callTool('edit_file', EDIT)],
      ...[run('node --test'), run('git diff')],
    );
    await chat.send('Fix it');
    expect(chat.ofKind('tool').map(({ status }) => status)).toEqual(Array(7).fill('done'));
    expect(chat.asked.map(({ name }) => name)).toEqual(asked);
  });

  test('an edit is dropped if the file changed while the user thought', async () => {
    const chat = await chatIn({ 'a.txt': 'one' });
    chat.user.answer = async ({ subject }) => {
      writeFiles(chat.folder, { [subject]: 'one, by hand' });
      return { choice: 'allow' };
    };
    expect((await chat.call('edit_file', EDIT)).output).toMatch(/changed while the edit waited/);
    expect((await chat.call('write_file', { path: 'new.txt', content: 'x' })).status).toBe('failed');
    expect([chat.read('a.txt'), chat.read('new.txt')]).toEqual(['one, by hand', 'one, by hand']);
  });
});

describe('"Always for this project"', () => {
  /** Which of the commands run without a question. */
  async function coveredBy(chat, commands) {
    chat.user.answer = async () => ({ choice: 'deny' });
    const covered = [];
    for (const command of commands)
      if ((await chat.call('run_command', { command })).status !== 'denied') covered.push(command);
    return covered;
  }

  test('covers commands with that start, in a chain whose other parts are allowed too', async () => {
    const chat = await chatIn();
    chat.user.answer = async () => ({ choice: 'always' });
    await chat.call('run_command', { command: 'ls && git stash list' });
    expect([...chat.allowed.values()]).toEqual(['Run commands that start with `git stash`']);

    const covered = ['git stash', 'git "stash" show 2>&1 | tail -5', 'git stash; git stash pop'];
    const others = [
      ' && touch x',
      '\ntouch x',
      ' | tee x',
      ' > x',
      ' $(touch x)',
      ' $A',
      ' *',
      'y',
      ' ../x',
      ' --a=/x',
    ];
    expect(await coveredBy(chat, [...covered, ...others.map((rest) => `git stash${rest}`)])).toEqual(covered);
    chat.user.mode = 'read-only';
    expect(await coveredBy(chat, covered)).toEqual([]);
  });

  test('stores the prefix as the user edited it, for each part', async () => {
    const chat = await chatIn();
    chat.user.answer = async () => ({ choice: 'always', prefixes: [' mkdir  -p ', 'touch'] });
    await chat.call('run_command', { command: 'mkdir -p a && touch b' });
    expect(await coveredBy(chat, ['mkdir -p c', 'mkdir d', 'touch e'])).toEqual(['mkdir -p c', 'touch e']);
  });

  test('that was stored for an exact command stays exact', async () => {
    const chat = await chatIn();
    chat.allowed.set('command:touch a', 'Run touch a');
    expect(await coveredBy(chat, ['touch a', 'touch a b', 'touch a && ls'])).toEqual(['touch a']);
  });

  test('is not on offer for what is not understood, and is not stored if answered all the same', async () => {
    const chat = await chatIn();
    chat.user.answer = async () => ({ choice: 'always', prefixes: ['true'] });
    await chat.call('run_command', { command: 'true > x' });
    expect(chat.asked[0]?.approval).toEqual({});
    expect(chat.allowed.size).toBe(0);
  });

  test('for an edit covers later edits, but no command', async () => {
    const chat = await chatIn({ 'a.txt': 'one' });
    chat.user.answer = async () => ({ choice: 'always' });
    await chat.call('edit_file', EDIT);
    await chat.call('write_file', { path: 'b.txt', content: 'b' });
    await chat.call('run_command', { command: 'sleep 0' });
    expect(chat.asked.map(({ name }) => name)).toEqual(['edit_file', 'run_command']);
  });
});

describe('outside the project and inside .git', () => {
  test('it always asks, with a warning and no "always", wherever a link leads', async () => {
    const chat = await chatIn({ '.git/config': 'one', 'sub/.git/config': 'one' });
    const outside = tempFolder({ 'a.txt': 'one' });
    symlinkSync(outside, join(chat.folder, 'linked'));
    symlinkSync(join(outside, 'unborn.txt'), join(chat.folder, 'dangling'));
    symlinkSync('.git/config', join(chat.folder, 'settings'));
    chat.user.mode = 'auto';
    chat.allowed.set('edit', 'Edit files in this project');
    chat.user.answer = async () => ({ choice: 'deny' });

    for (const [path, subject, warning] of [
      [join(outside, 'a.txt'), join(outside, 'a.txt'), 'Outside the project'],
      [`${chat.folder}-twin/a.txt`, `${chat.folder}-twin/a.txt`, 'Outside the project'],
      ['~/notes.txt', join(chat.home, 'notes.txt'), 'Outside the project'],
      ['linked/new/b.txt', join(outside, 'new/b.txt'), 'Outside the project'],
      ['dangling', join(outside, 'unborn.txt'), 'Outside the project'],
      ['sub/../.git/hooks/pre-commit', '.git/hooks/pre-commit', 'Inside .git'],
      ['sub/.git/config', 'sub/.git/config', 'Inside .git'],
      ['settings', '.git/config', 'Inside .git'],
    ]) {
      for (const name of ['write_file', 'read_file', 'list_files']) {
        expect(await chat.call(name, { path, content: 'two' })).toMatchObject({ status: 'denied', subject });
        expect(chat.asked.pop()?.approval).toEqual({ warning });
      }
    }
    expect(readdirSync(outside)).toEqual(['a.txt']);
    expect(chat.activities).toEqual([]);
  });

  test('in Auto, a file command that names such a path asks too', async () => {
    const chat = await chatIn();
    const path = join(tempFolder({ 'a.txt': 'one' }), 'a.txt');
    chat.user.mode = 'auto';
    chat.user.answer = async () => ({ choice: 'deny' });
    const outside = [`cat ${path}`, `touch a && rm ${path}`];
    for (const command of [...outside, 'cp /dev/null b', 'grep -r /api/ .', 'true /api'])
      await chat.call('run_command', { command });
    expect(chat.asked.map(({ subject }) => subject)).toEqual(outside);
  });

  test('what is allowed there is done, and is no activity of the project', async () => {
    const chat = await chatIn();
    const path = join(tempFolder({ 'a.txt': 'one' }), 'a.txt');
    expect((await chat.call('read_file', { path })).output).toBe('1\tone');
    await chat.call('edit_file', { ...EDIT, path });
    expect(readFileSync(path, 'utf8')).toBe('two');
    expect(chat.activities).toEqual([]);
  });

  test('it asks in the directory that a .git file names', async () => {
    const chat = await chatIn({ '.git': 'gitdir: ./.bare\r\n', '.bare/config': 'one' });
    chat.user.mode = 'accept-edits';
    await chat.call('write_file', { path: '.bare/hooks/pre-commit', content: 'x' });
    await chat.call('write_file', { path: 'a.txt', content: 'x' });
    expect(chat.asked.map(({ approval }) => approval)).toEqual([{ warning: 'Inside .git' }]);
  });

  test('names that only look the part are ordinary', async () => {
    const chat = await chatIn({ '.gitignore': '', '.github/ci.yml': '', '..data': '' });
    for (const path of ['.gitignore', '.github/ci.yml', '..data']) await chat.call('read_file', { path });
    expect(chat.asked).toEqual([]);
  });

  test('a folder that becomes a link during the question is not written through', async () => {
    const chat = await chatIn();
    const outside = tempFolder();
    mkdirSync(join(chat.folder, 'out'));
    chat.user.answer = async () => {
      rmSync(join(chat.folder, 'out'), { recursive: true });
      symlinkSync(outside, join(chat.folder, 'out'));
      return { choice: 'allow' };
    };
    expect((await chat.call('write_file', { path: 'out/a', content: 'x' })).status).toBe('failed');
    expect(readdirSync(outside)).toEqual([]);
  });

  test('a loop of links is a failure', async () => {
    const chat = await chatIn();
    symlinkSync('loop', join(chat.folder, 'loop'));
    expect((await chat.call('read_file', { path: 'loop' })).output).toMatch(/loop of symbolic links/);
  });
});

describe('the memory store', () => {
  test('is never written, not through a link and not with approval', async () => {
    const chat = await chatIn();
    chat.user.memory = memoryOf({ text: '' });
    symlinkSync(join(chat.home, '.zcode'), join(chat.folder, 'store'));
    for (const path of ['~/.zcode/fact.md', 'store/fact.md']) {
      expect((await chat.call('write_file', { path, content: 'x' })).status).toBe('denied');
    }
    expect(chat.asked).toEqual([]);
    expect(existsSync(join(chat.home, '.zcode'))).toBe(false);
  });

  test('is neither read nor searched while memory is off, even inside the project', async () => {
    const chat = await chatIn({ 'my [store]/fact.md': 'Port 4100', 'a.txt': 'Port 80' });
    chat.protectedDirs.push(join(chat.folder, 'my [store]'));

    expect((await chat.call('read_file', { path: 'my [store]/fact.md' })).status).toBe('denied');
    expect((await chat.call('search_files', { pattern: 'Port', path: 'my [store]' })).status).toBe('denied');
    expect((await chat.call('search_files', { pattern: 'Port' })).output).toBe('a.txt:1:Port 80');
    expect((await chat.call('list_files')).output).toBe('a.txt');
  });

  test('can be read while memory is on, but that reaches no summary, nor the model after a pause', async () => {
    const chat = await chatIn();
    writeFiles(chat.home, { '.zcode/fact.md': 'Port 4100' });
    chat.user.memory = memoryOf({ text: '' });
    expect((await chat.call('read_file', { path: '~/.zcode/fact.md' })).output).toBe('1\tPort 4100');
    expect((await chat.call('search_files', { pattern: 'Port', path: '~/.zcode' })).output).toContain('4100');

    chat.user.memory = undefined;
    await chat.send('And now?');
    await chat.compact();
    expect(chat.provider.chat.last().text + chat.provider.summary.last().text).not.toContain('4100');
  });
});
