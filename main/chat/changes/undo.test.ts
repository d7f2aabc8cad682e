import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callTool, httpError } from '../../../e2e/scripted-provider.ts';
import { commitAll, everythingIn, git, tempFolder, writeFiles } from '../../platform/testing/folders.ts';
import { scene } from '../testing/scene.ts';
import { KEPT_DAYS } from './expiry.ts';
import { MAX_FILE_BYTES, Snapshots } from './snapshots.ts';

const posixTest = test.skipIf(process.platform === 'win32');
const write = (path, content) => callTool('write_file', { path, content });
const run = (command) => callTool('run_command', { command });

async function project(files) {
  const story = await scene({ files, memory: false });
  const { chat, provider, folder } = story;
  const changed = () => chat.last('changes');
  return {
    ...story,
    changed,
    read: (path) => readFileSync(join(folder, path), 'utf8'),
    has: (path) => existsSync(join(folder, path)),
    undo: (paths, confirmed) => chat.changes.undo(changed().id, paths, confirmed),
    redo: () => chat.changes.redo(changed().id),
    async turn(...steps) {
      provider.chat.reply(...steps, 'Done.');
      chat.send('Go on');
      const allowing = setInterval(() => {
        if (chat.status().activity === 'needs-approval')
          chat.approve(chat.last('tool').id, { choice: 'allow' });
      }, 5);
      await chat.idle().finally(() => clearInterval(allowing));
    },
  };
}

test('a turn ends with one summary, and Undo and Redo leave the user’s repository alone', async () => {
  const { turn, changed, undo, redo, read, has, folder, chat } = await project({
    'a.txt': 'one\r\ntwo\r\n',
    'old.txt': 'x\n',
    '.gitattributes': '* text=auto eol=lf\n',
  });
  commitAll(folder);
  writeFiles(folder, { 'a.txt': 'one\r\nmine\r\n', 'staged.txt': 's' });
  git(folder, 'add', 'staged.txt');
  const repository = everythingIn(join(folder, '.git'));

  await turn(write('a.txt', 'one\nmine\nthree\n'), write('src/new.ts', 'new\n'), run('rm old.txt'));
  expect(changed().files).toMatchObject([
    { path: 'a.txt', status: 'modified', lines: { added: 1, removed: 0 }, by: 'agent' },
    { path: 'old.txt', status: 'deleted', lines: { added: 0, removed: 1 } },
    { path: 'src/new.ts', status: 'added', by: 'agent' },
  ]);
  expect(await chat.changes.diff(changed().id, 'a.txt')).toContain('+three');

  const [first, second] = await Promise.all([undo(undefined, 'all'), undo(undefined, 'all')]);
  expect([first.restored.length, second.restored.length]).toEqual([3, 0]);
  expect([read('a.txt'), read('old.txt'), has('src')]).toEqual(['one\r\nmine\r\n', 'x\n', false]);
  await redo();
  expect([read('src/new.ts'), has('old.txt')]).toEqual(['new\n', false]);
  expect(everythingIn(join(folder, '.git'))).toBe(repository);
});

test('a turn that only reads takes no snapshot, and one that changes nothing has no summary', async () => {
  const { turn, changed, snapshots } = await project({ 'a.txt': 'a' });
  await turn(callTool('read_file', { path: 'a.txt' }), run('ls && grep -rn a . | head'));
  expect(existsSync(snapshots.dir)).toBe(false);
  await turn(run('node -e 0'));
  expect(changed()).toBeUndefined();
});

test('Undo asks about what a command, or someone else, changed during the turn or after it', async () => {
  const { turn, undo, redo, read, folder } = await project({
    'gen.cjs': "require('fs').writeFileSync('built.txt', 'b')",
  });
  const userSaves = () => {
    writeFiles(folder, { 'notes.txt': 'mine' });
    return run('node gen.cjs');
  };
  await turn(write('a.txt', 'a'), write('b.txt', 'b'), userSaves);
  writeFiles(folder, { 'b.txt': 'b, and mine' });

  expect((await undo()).doubts).toEqual([
    { path: 'b.txt', reason: 'changed-since' },
    { path: 'built.txt', reason: 'command' },
    { path: 'notes.txt', reason: 'someone-else' },
  ]);
  expect(read('a.txt')).toBe('a');
  expect((await undo(['a.txt'])).restored).toEqual(['a.txt']);
  await undo(['b.txt'], 'all');
  writeFiles(folder, { 'a.txt': 'written after the undo' });

  expect((await redo()).left).toMatchObject([{ path: 'a.txt' }]);
  expect([read('a.txt'), read('b.txt'), read('notes.txt')]).toEqual([
    'written after the undo',
    'b, and mine',
    'mine',
  ]);
});

test('a file that the turn stopped ignoring, or that shrank, is not taken for one that it made', async () => {
  const { turn, changed, undo, read } = await project({
    '.gitignore': '.env\ndata/\nlocal.txt\n',
    '.env': 'mine',
    'data/rows.csv': 'mine',
    'big.bin': Buffer.alloc(MAX_FILE_BYTES + 1),
  });
  await turn(write('local.txt', 'x'), write('.gitignore', 'local.txt\n'), run('echo small > big.bin'));
  expect(changed()).toMatchObject({ files: [{ path: '.gitignore' }], uncovered: ['local.txt'] });
  await undo(undefined, 'all');
  expect([read('.env'), read('data/rows.csv'), read('big.bin')]).toEqual(['mine', 'mine', 'small\n']);
});

test('a new file that has since grown too large to keep is left, and is not called reverted', async () => {
  const { turn, undo, folder, has } = await project({});
  await turn(write('rows.csv', 'id'), write('notes.md', 'x'));
  writeFiles(folder, { 'rows.csv': Buffer.alloc(MAX_FILE_BYTES + 1) });
  expect(await undo(undefined, 'all')).toMatchObject({
    restored: ['notes.md'],
    left: [{ path: 'rows.csv', reason: expect.stringContaining('very large') }],
  });
  expect(has('rows.csv')).toBe(true);
});

test('Undo asks before it deletes the only copy of a file that was moved in, and names what it cannot put back', async () => {
  const files = { '.gitignore': '.env\ndrafts/\n', '.env': 'KEY=1', 'drafts/a.md': 'mine', 'old.txt': 'x' };
  const { turn, changed, undo, folder } = await project(files);
  for (const path of Object.keys(files)) utimesSync(join(folder, path), 1_000, 1_000);
  await turn(
    run('mv .env settings && mv drafts/a.md guide.md && mv old.txt new.txt'),
    write('guide.md', 'mine, edited'),
    run('mv settings settings.conf'),
  );
  expect(changed().uncovered).toEqual(['.env']);
  const moved = (await undo()).doubts.filter(({ reason }) => reason === 'moved-in');
  expect(moved.map(({ path }) => path)).toEqual(['guide.md', 'settings.conf']);
});

test('a file that git tracks is covered, although an ignore rule matches it', async () => {
  const { turn, undo, redo, read, has, folder } = await project({ 'lib/a.js': 'a', 'lib/b.js': 'b' });
  commitAll(folder);
  writeFiles(folder, { '.gitignore': 'lib/\n', 'lib/a.js': 'mine' });
  await turn(write('lib/a.js', 'theirs'), run('rm lib/b.js'));
  await undo(undefined, 'all');
  expect([read('lib/a.js'), read('lib/b.js')]).toEqual(['mine', 'b']);
  await redo();
  expect([read('lib/a.js'), has('lib/b.js')]).toEqual(['theirs', false]);
});

posixTest('a folder that became a link to one with the same names comes back', async () => {
  const { turn, undo, read } = await project({ 'current/a.txt': 'mine', 'next/a.txt': 'the next' });
  await turn(run('rm -r current && ln -s next current'));
  await undo(undefined, 'all');
  expect([read('current/a.txt'), read('next/a.txt')]).toEqual(['mine', 'the next']);
});

test('repositories inside the folder are covered, also when the folder is part of a larger one', async () => {
  const top = tempFolder({ '.gitignore': '*.log\n', 'outside.txt': 'o', 'app/lib/a.txt': 'a' });
  commitAll(join(top, 'app', 'lib'));
  git(top, 'init', '-q');
  const snapshots = new Snapshots(join(tempFolder(), 'snapshots'), join(top, 'app'));
  const before = await snapshots.take('chat');
  writeFiles(top, { 'outside.txt': 'O', 'app/lib/a.txt': 'A', 'app/run.log': 'l', 'app/a [ü].txt': 't' });
  const differences = await snapshots.differences(before.id, (await snapshots.take('chat')).id);
  expect(differences.map(({ path }) => path)).toEqual(['a [ü].txt', 'lib/a.txt']);
});

posixTest('modes, links, and a file that became a folder come back as they were', async () => {
  const { turn, undo, folder, read } = await project({ 'run.sh': 'echo', key: 'k', thing: 'file' });
  chmodSync(join(folder, 'run.sh'), 0o755);
  chmodSync(join(folder, 'key'), 0o600);
  symlinkSync('key', join(folder, 'link'));
  await turn(run('rm run.sh link thing; echo more >> key; echo plain > link; mkdir thing; touch thing/in'));
  expect((await undo(undefined, 'all')).left).toEqual([]);
  expect(statSync(join(folder, 'run.sh')).mode & 0o100).toBeTruthy();
  expect(statSync(join(folder, 'key')).mode & 0o777).toBe(0o600);
  expect([readlinkSync(join(folder, 'link')), read('thing'), read('key')]).toEqual(['key', 'file', 'k']);
});

posixTest('Undo writes nothing through a link, or over a folder of the user’s', async () => {
  const { turn, undo, folder, read } = await project({ 'src/a.txt': 'a', thing: 'file' });
  const elsewhere = tempFolder();
  await turn(run('rm -r src thing'));
  symlinkSync(elsewhere, join(folder, 'src'));
  writeFiles(folder, { 'thing/mine.txt': 'mine' });
  expect((await undo(undefined, 'all')).left.map(({ path }) => path)).toEqual(['src/a.txt', 'thing']);
  expect([readdirSync(elsewhere), read('thing/mine.txt')]).toEqual([[], 'mine']);
});

test('a turn that a crash cut off gets its summary when the chat is opened again', async () => {
  const { chat, newChat, provider, read } = await project({ 'a.txt': 'old' });
  provider.chat.reply(write('a.txt', 'new'));
  const held = provider.chat.hold('Never sent.');
  chat.send('Change it');
  await held.arrived;

  const reopened = newChat({ id: chat.id });
  await expect
    .poll(() => reopened.last('changes'))
    .toMatchObject({ files: [{ path: 'a.txt', by: 'agent' }] });
  await reopened.say('/undo');
  expect(read('a.txt')).toBe('old');
  await chat.stop();
});

test('/diff shows the turn, /undo reverts what is sure and names the rest, and the model is told', async () => {
  const { turn, chat, has, provider } = await project({
    'gen.cjs': "require('fs').writeFileSync('built.txt', 'b')",
  });
  await turn(write('a.txt', 'hello\n'), run('node gen.cjs'));
  await chat.say('/diff');
  expect(chat.last('notice').diffs[0].diff).toContain('+hello');
  await chat.say('/undo');
  expect(chat.last('notice').text).toMatch(/Reverted: a.txt\nLeft as it is: built.txt.*\/undo all/s);
  expect([has('a.txt'), has('built.txt')]).toEqual([false, true]);
  await chat.say('/undo all');
  expect(has('built.txt')).toBe(false);

  await turn();
  expect(provider.chat.last().latest).toContain('undid your changes to: a.txt, built.txt');
  await turn();
  expect(provider.chat.last().latest).not.toContain('undid');
  await chat.say('/redo a.txt');
  await turn();
  expect(provider.chat.last().latest).toContain('brought back your changes to: a.txt');
});

test('snapshots go with their chat, and expire', async () => {
  const { turn, undo, snapshots, chat, read } = await project({ 'a.txt': 'first' });
  await turn(write('a.txt', 'second'));
  await snapshots.take('another-chat');
  await snapshots.expire(new Date());
  expect(await chat.changes.diff(chat.last('changes').id, 'a.txt')).toContain('-first');

  await snapshots.expire(new Date(), chat.id);
  await expect(undo()).rejects.toThrow('snapshots of this turn are gone');
  expect(read('a.txt')).toBe('second');
  await snapshots.expire(new Date(Date.now() + (KEPT_DAYS + 1) * 86_400_000));
  expect(existsSync(snapshots.dir)).toBe(false);
});

test('where no snapshot can be taken the turn goes on, and the chat says so once', async () => {
  const { newChat, folder, provider, read } = await project({});
  const chat = newChat({ snapshots: new Snapshots(join(folder, 'data'), folder) });
  for (const text of ['one', 'two']) {
    provider.chat.reply(write('a.txt', text), 'Done.');
    await chat.say('Write it');
  }
  expect(read('a.txt')).toBe('two');
  expect(chat.transcript.items().filter(({ kind }) => kind === 'notice')).toMatchObject([
    { text: expect.stringContaining('cannot be shown or undone') },
  ]);
  await chat.say('/undo');
  expect(chat.last('notice').text).toContain('cannot be shown or undone');
});

test('another chat’s edit is not taken for the work of a command that ran meanwhile', async () => {
  const { turn, changed, newChat, provider, has, folder, chat, read } = await project({});
  const slow = turn(run('touch started; until [ -f go ]; do sleep 0.05; done; rm go'));
  await expect.poll(() => has('started')).toBe(true);
  const other = newChat();
  // It takes the reply that was queued for the first chat.
  await other.say('Hello');
  provider.chat.reply(write('theirs.txt', 'theirs'));
  await other.say('Write it');
  writeFiles(folder, { go: '' });
  await slow;
  expect(changed().files).toContainEqual(expect.objectContaining({ path: 'theirs.txt', by: 'someone-else' }));
  await chat.say('/undo');
  expect(read('theirs.txt')).toBe('theirs');
});

test('a project that the repository around it ignores is covered all the same', async () => {
  const home = tempFolder({ '.gitignore': '*\n', 'code/app/a.txt': 'a', 'code/app/.gitignore': '*.log' });
  git(home, 'init', '-q');
  const snapshots = new Snapshots(join(tempFolder(), 'snapshots'), join(home, 'code', 'app'));
  const before = await snapshots.take('chat');
  writeFiles(home, { 'code/app/a.txt': 'A', 'code/app/run.log': 'l' });
  const differences = await snapshots.differences(before.id, (await snapshots.take('chat')).id);
  expect(differences.map(({ path }) => path)).toEqual(['a.txt']);
});

test('a stopped turn is undone by a mentioned path, and /undo names what it cannot cover', async () => {
  const { chat, provider, has } = await project({ '.gitignore': '.env' });
  provider.chat.reply(write('[id].txt', 'a'), write('d.txt', 'd'), write('.env', 'A=1'));
  const held = provider.chat.hold('Never sent.');
  chat.send('Write them');
  await held.arrived;
  await chat.stop();
  expect(await chat.changes.diff(chat.last('changes').id, '[id].txt')).not.toContain('d.txt');
  await chat.say('/undo @./d.txt');
  expect([has('[id].txt'), has('d.txt')]).toEqual([true, false]);
  await chat.say('/undo');
  expect(chat.last('notice').text).toMatch(/Reverted: \[id].txt\nUndo does not cover .*: .env/);
});

test('an Undo that a crash cut off can be finished, and Redo then brings back the user’s own text', async () => {
  const { turn, chat, newChat, folder, read } = await project({ 'a.txt': 'a', 'b.txt': 'b' });
  await turn(write('a.txt', 'A'), write('b.txt', 'B'));
  writeFiles(folder, { 'a.txt': 'mine' });
  const crashing = newChat({
    id: chat.id,
    items: chat.transcript.items(),
    onItem(item) {
      if (item.files?.some(({ undone }) => undone)) throw new Error('Crashed');
    },
  });
  await crashing.say('/undo all');
  writeFiles(folder, { 'b.txt': 'B' });

  const reopened = newChat({ id: chat.id, items: crashing.transcript.items() });
  await reopened.say('/undo');
  expect([read('a.txt'), read('b.txt')]).toEqual(['a', 'b']);
  await reopened.say('/redo');
  expect([read('a.txt'), read('b.txt')]).toEqual(['mine', 'B']);
});

test('Retry after Undo tells the model that its edits are gone', async () => {
  const { turn, undo, chat, provider } = await project({});
  await turn(write('a.txt', 'a'), httpError(402, 'Spent'));
  await undo();
  chat.retry();
  await chat.idle();
  expect(provider.chat.last().latest).toContain('undid your changes to: a.txt');
});
