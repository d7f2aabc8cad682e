import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { everythingIn, tempFolder } from '../../platform/testing/folders.ts';
import { edited, ran } from './testing/counts.ts';
import { openWorkLog } from './work-log.ts';

function setUp(files: Record<string, string | Uint8Array> = {}) {
  const dir = tempFolder(files);
  const log = openWorkLog(dir);
  const file = join(dir, 'work-log.md');
  return {
    dir,
    log,
    file,
    text: () => readFileSync(file, 'utf8'),
    run: (command: string, exitCode = 0, output = '') =>
      log.record({ kind: 'command', command, exitCode, output }),
    edit: (path: string) => log.record({ kind: 'edit', path, after: '' }),
  };
}

test('a later chat is told what works, what only failed and what is edited most', async () => {
  const { dir, run, edit, text } = setUp();
  await run('npm test', 1, '1 failed');
  await run('npm test 2>&1 | tail -5');
  await run('yarn test', 127);
  await run('cargo test', 101, 'test result: FAILED');
  for (const path of ['src/cart.ts', 'src/cart.ts', 'src/once.ts']) await edit(path);

  expect(text()).toContain(
    '## Commands\n\n- `npm test` — 1 ok, 1 failed (1 red)\n- `yarn test` — 0 ok, 1 failed\n',
  );
  expect((await openWorkLog(dir).promptBlock()).split('\n\n').slice(1)).toEqual([
    'Commands that work here:\n- `npm test`',
    'Commands that run here, but have not passed yet:\n- `cargo test`',
    'Commands that only ever failed here:\n- `yarn test`',
    'Most edited files:\n- `src/cart.ts`',
  ]);
});

test('reading, noise and files outside the project create nothing', async () => {
  const dir = join(tempFolder(), 'memory');
  const log = openWorkLog(dir);
  await log.record({ kind: 'command', command: 'git status', exitCode: 0, output: '' });
  await log.record({ kind: 'read', path: 'a.ts', text: '' });
  for (const path of ['../a.ts', '/etc/hosts', 'a\n- b']) await log.record({ kind: 'edit', path, after: '' });

  expect(await log.promptBlock()).toBe('');
  expect(await log.read()).toEqual([]);
  expect(existsSync(dir)).toBe(false);
});

test('the test command outlasts a flood of one-offs, and a newcomer can still build up a count', async () => {
  const { log, run } = setUp();
  await run('just test');
  const oneOffs = Array.from({ length: 60 }, (_, n) => ran(`pytest tests/test_${n}.py`, 9));
  await log.merge(oneOffs);
  await run('make seed');
  await run('make seed');

  const commands = await log.read();
  expect(commands).toHaveLength(40);
  expect(commands).toContainEqual(ran('make seed', 2));
  expect(await log.promptBlock()).toContain('work here:\n- `just test`\n');
});

test('the prompt takes 8 working commands, 5 failing ones and 6 files', async () => {
  const { log } = setUp();
  const numbers = Array.from({ length: 24 }, (_, n) => n);
  await log.merge(numbers.flatMap((n) => [ran(`make job${n}`, n % 2, 1), edited(`f${n}.ts`, n)]));
  const lists = (await log.promptBlock()).split('\n\n').slice(1);
  expect(lists.map((list) => list.split('\n').length - 1)).toEqual([8, 5, 6]);
  expect(lists[2]).toContain('files:\n- `f23.ts`');
});

test.each([
  ['utf8', '\n', ''],
  ['utf8', '\r\n', '\ufeff'],
  ['utf16le', '\r\n', '\ufeff'],
] as const)("the user's notes survive, in %s with %j line endings", async (encoding, eol, bom) => {
  const saved = (lines: string[]) => Buffer.from(bom + lines.join(eol), encoding);
  const top = ['# Mine', 'Ask before deploying.', '## Commands'];
  const hidden = ['<!--', '- `make old` — 5 ok, 0 failed', '-->'];
  const { log, run, file } = setUp({
    'work-log.md': saved([...top, '* `npm test` - 4 ok (needs Docker)', '  Slow on Mondays.', ...hidden]),
  });
  await run('npm test');
  await run('make db');

  const counted = [
    '* `npm test` — 5 ok, 0 failed (needs Docker)',
    '  Slow on Mondays.',
    '- `make db` — 1 ok, 0 failed',
  ];
  expect(readFileSync(file)).toEqual(saved([...top, ...counted, ...hidden]));
  expect(await log.promptBlock()).toMatch(/- `npm test` \(needs Docker\)\n- `make db`$/);
});

test('a line pasted with no-break spaces and an emoji is still that entry', async () => {
  const { log, run } = setUp({
    'work-log.md': '- `npm test` — 4 ok, 1 failed 👩‍🔬\n'.replaceAll(' ', '\u00a0'),
  });
  await run('npm test');
  expect(await log.read()).toEqual([ran('npm test', 5, 1)]);
  expect(await log.promptBlock()).toContain('- `npm test` 👩‍🔬');
});

test('what the user deletes stays deleted', async () => {
  const { dir, log, run, file, text } = setUp();
  await run('make db');
  writeFileSync(file, text().replace(/- `make db`.*\n/, ''));
  await run('npm test');
  expect(text()).not.toContain('make db');

  rmSync(dir, { recursive: true });
  await run('make seed');
  expect(await log.read()).toEqual([ran('make seed', 1)]);
});

test('an entry with a note is never dropped to make room', async () => {
  const { log, text } = setUp({ 'work-log.md': '- `make odd` — 0 ok, 1 failed: ask Ops first' });
  await log.merge(Array.from({ length: 50 }, (_, n) => ran(`make a${n}`, 5)));
  expect(text()).toMatch(/^- `make odd` — 0 ok, 1 failed: ask Ops first\n- /);
});

test('no secret is written, nor sent when the user typed it into the file', async () => {
  const { dir, log, run, file } = setUp();
  await run('DB_PASSWORD=hunter2hunter2 make migrate');
  expect(everythingIn(dir)).toContain('make migrate');
  expect(everythingIn(dir)).not.toContain('hunter2');

  writeFileSync(file, '- `DB_PASSWORD=hunter2hunter2 make db` — 1 ok, or API_TOKEN=hunter2hunter3\n');
  expect((await log.promptBlock()) + JSON.stringify(await log.read())).not.toContain('hunter2');
});

test('backticks in a command stay inside its code span', async () => {
  const { log, run } = setUp();
  const command = 'make VERSION=`cat v` "` — 99 ok"';
  await run(command);
  await run(command);
  expect(await log.read()).toEqual([ran(command, 2)]);
  expect(await log.promptBlock()).toContain(`- \`\` ${command} \`\``);
});

test('importing twice changes nothing, and lowers no count', async () => {
  const { log, run, text } = setUp();
  await run('npm test', 1);
  const data = [ran('npm test', 4), edited('a.rs', 7)];
  await log.merge(data);
  const once = text();
  await log.merge(data);
  expect(text()).toBe(once);
  expect(await log.read()).toEqual([ran('npm test', 4, 1, 1), edited('a.rs', 7)]);
});

test('several processes lose no count and leave no other Markdown file', async () => {
  const { dir, log } = setUp();
  const script = join(import.meta.dirname, 'testing/record-runs.ts');
  await Promise.all(
    [1, 2, 3].map(() => promisify(execFile)(process.execPath, ['--import', 'tsx', script, dir, '15'])),
  );
  expect(await log.read()).toEqual([ran('npm test', 45)]);
  expect(readdirSync(dir, { recursive: true }).filter((name) => /\.(md|lock)$/.test(`${name}`))).toEqual([
    'work-log.md',
  ]);
});

test.each(['work-log.md', '.tacit'])('nothing is read or written through a link named %s', async (name) => {
  const elsewhere = tempFolder({ 'work-log.md': '- `make db` — 1 ok\n' });
  const before = everythingIn(elsewhere);
  const { dir, log, run } = setUp();
  symlinkSync(name === '.tacit' ? elsewhere : join(elsewhere, name), join(dir, name));
  await expect(run('npm test')).rejects.toMatchObject({
    code: 'storage',
    message: expect.stringContaining('link'),
  });
  expect(await log.promptBlock()).toBe('');
  expect(everythingIn(elsewhere)).toBe(before);
});

test('a store from a newer release is read but not written', async () => {
  const { log, run, text } = setUp({
    '.tacit/format-version': '99\n',
    'work-log.md': '- `make db` — 1 ok\n',
  });
  await expect(run('npm test')).rejects.toMatchObject({ code: 'newer-format' });
  expect(text()).toBe('- `make db` — 1 ok\n');
  expect(await log.promptBlock()).toContain('make db');
});

test('a log that is not text is named and left untouched', async () => {
  const bytes = Buffer.from([0, 1, 2, 0, 0, 255, 3]);
  const { run, file } = setUp({ 'work-log.md': bytes });
  await expect(run('npm test')).rejects.toThrow(/work-log\.md.*not text/);
  expect(readFileSync(file)).toEqual(bytes);
});
