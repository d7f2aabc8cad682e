import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { version } from '../../package.json';
import { distPath } from '../platform/dist-path.ts';
import { commitAll, everythingIn, tempFolder, writeFiles } from '../platform/testing/folders.ts';
import { commandIn } from './testing/command.ts';

test('a fact is remembered, listed, recalled, put in the context and forgotten', async () => {
  const { tacit, json, root } = commandIn();
  const saved = await json(
    'remember',
    'We deploy',
    'from staging',
    '--type',
    'reference',
    '--tag',
    'a',
    '--tag',
    'b',
  );
  expect(saved).toMatchObject({ status: 'saved', memory: { type: 'reference', tags: ['a', 'b'] } });

  expect((await tacit('list')).out).toContain(`- We deploy from staging\n  (${saved.memory.id} · reference`);
  expect(await json('recall', 'deploys', '--limit', '1')).toEqual([
    { ...saved.memory, score: expect.any(Number) },
  ]);
  expect((await tacit('context', 'where to deploy?')).out).toContain('We deploy from staging');
  expect(await json('forget', saved.memory.id)).toEqual({ forgotten: [saved.memory], candidates: [] });
  expect(everythingIn(root)).not.toContain('staging');
});

test('an unclear forget fails with the candidates, and --all takes them', async () => {
  const { tacit } = commandIn();
  await tacit('remember', 'Unit tests run with pnpm');
  await tacit('remember', 'End-to-end tests need the VPN', '--personal');

  expect(await tacit('forget', 'tests')).toEqual({
    code: 1,
    out: expect.stringMatching(/pnpm.*VPN\n {2}\(personal:/s),
    err: expect.stringContaining('Nothing was forgotten'),
  });
  expect((await tacit('forget', 'tests', '--all')).code).toBe(0);
});

test('--project and --json go anywhere on the line, and text comes from standard input', async () => {
  const { run, tacit } = commandIn();
  const other = tempFolder();
  await run(
    ['--project', other, 'remember', '-'],
    Buffer.from('\ufeffZürich is one\r\nline two\r\n', 'utf16le'),
  );
  await run(['remember', `--project=${other}`], '\u001b[32mPiped in\u001b[0m\n');

  const listed = JSON.parse((await tacit('--json', 'list', '--project', other)).out);

  expect(listed).toMatchObject([{ content: 'Zürich is one\nline two' }, { content: 'Piped in' }]);
  expect((await tacit('list', '--json')).out).toBe('[]\n');
});

test('commands that only read create nothing', async () => {
  const { tacit, root, folder } = commandIn();
  const lines = ['list', 'recall x', 'context x', 'path', 'learn', 'doctor', '--help', '--version'];

  const results = await Promise.all(lines.map((line) => tacit(...line.split(' '))));

  expect(results.map(({ code }) => code)).toEqual(lines.map(() => 0));
  expect(results.at(-1)?.out).toBe(`${version}\n`);
  expect([readdirSync(root), readdirSync(folder)]).toEqual([[], []]);
});

test.each([
  [2, '', 'Usage'],
  [2, 'lst', 'Did you mean list'],
  [2, 'remember', 'Give the text'],
  [2, 'remember x --type fact', 'feedback'],
  [2, 'recall x --limit ten', 'whole number'],
  [2, 'learn accept one', 'accept <n>'],
  [2, 'export -', 'Name a file'],
  [2, 'import -', 'Name a file'],
  [1, 'learn accept 3', 'no rule 3'],
  [1, 'remember x --project missing', 'is not a folder'],
  [1, 'remember DB_PASSWORD=Tr0ub4dor-9x7q', 'password'],
  [1, 'import missing.json', 'missing.json'],
])('exit code %i for "tacit %s", with a message and no stack', async (code, line, message) => {
  const result = await commandIn().run(line.split(' ').filter(Boolean));

  expect(result).toEqual({ code, out: '', err: expect.stringContaining(message) });
  expect(result.err).not.toMatch(/^\s+at |Tr0ub4dor/m);
});

test('a fact cannot steer the terminal, and JSON still carries it whole', async () => {
  const { tacit } = commandIn();
  const content = 'Red \u001b[31malert \u009b2J \u202eevil';
  writeFiles((await tacit('path')).out.trim(), { 'alert.md': content });

  const [plain, asJson] = [await tacit('list'), await tacit('list', '--json')];

  for (const character of '\u001b\u009b\u202e') expect(plain.out + asJson.out).not.toContain(character);
  expect(JSON.parse(asJson.out)).toMatchObject([{ content }]);
});

test('a closed pipe ends the command quietly', async () => {
  const { tacit, start } = commandIn();
  await tacit('remember', 'Prices are in cents');
  const child = start(['list']);
  child.stdout.destroy();

  expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [0, null]]);
});

test('an export imports into another project, once, and a dry run changes nothing', async () => {
  const [here, there] = [commandIn(), commandIn()];
  const file = join(here.folder, 'memories.json');
  await here.tacit('remember', 'Prices are in cents');
  await here.tacit('export', file);
  await here.tacit('export', 'memories.md');
  expect(readFileSync(join(here.folder, 'memories.md'), 'utf8')).toMatch(/^#.*Prices are in cents/s);

  expect((await there.tacit('import', file, '--dry-run')).out).toContain('Would add:\n- Prices are in cents');
  expect(readdirSync(there.root)).toEqual([]);
  expect(await there.json('import', file)).toMatchObject({ added: ['Prices are in cents'] });
  expect(await there.json('import', file)).toMatchObject({ added: [], merged: ['Prices are in cents'] });
});

test('an import says that the guards which it brings wait for approval', async () => {
  const [here, there] = [commandIn(), commandIn()];
  const file = join(here.folder, 'memories.json');
  await here.tacit('remember', 'We use uv', '--guard-command', 'pip install');
  await here.tacit('export', file);

  expect((await there.tacit('import', file)).out).toContain('guards stop nothing until you accept them');
  expect(await there.json('import', file)).not.toHaveProperty('warnings');
});

test('rules are accepted and rejected by their numbers', async () => {
  const { tacit, json, folder } = commandIn();
  writeFiles(folder, {
    '.koda/learning/rules.md': '## Candidates\n- [a] Use tabs\n- [b] Log with pino\n- [c] No enums\n',
  });
  await tacit('import', '.koda/learning/rules.md');
  const [first, second, third] = (await json('learn')).candidates;

  expect(await json('learn', 'accept', '2')).toEqual({ candidates: [first, third], accepted: [second] });
  expect((await tacit('learn', 'reject', '3')).out).toBe(
    `Candidates:\n  1. ${first.text}\n  2. ${third.text}\n`,
  );
  expect(await json('learn', 'all')).toEqual({ candidates: [], accepted: [first, third] });
});

test('doctor names an unreadable file and a former path, which relink brings back', async () => {
  const parent = tempFolder({ 'old/README.md': 'Shop' });
  commitAll(join(parent, 'old'));
  const { tacit, json } = commandIn(parent);
  await tacit('remember', 'Prices are in cents', '--project', 'old');
  renameSync(join(parent, 'old'), join(parent, 'new'));

  expect((await tacit('doctor', '--project', 'new')).err).toContain(`tacit relink "${join(parent, 'old')}"`);
  expect(await json('relink', 'old', '--project', 'new')).toMatchObject({ moved: 1 });

  writeFiles((await tacit('path', '--project', 'new')).out.trim(), {
    'photo.md': Buffer.from([0, 1, 2, 0, 255]),
  });
  expect(await tacit('doctor', '--project', 'new')).toMatchObject({
    code: 1,
    out: expect.stringContaining('photo.md'),
  });
  expect(await json('list', '--project', 'new')).toHaveLength(1);
});

test('an unrelated repository at the same path is not shown the old memories', async () => {
  const parent = tempFolder({ 'shop/README.md': 'Shop', 'other/README.md': 'Other' });
  for (const name of ['shop', 'other']) commitAll(join(parent, name));
  const { tacit, json } = commandIn(parent);
  await tacit('remember', 'Prices are in cents', '--project', 'shop');
  renameSync(join(parent, 'shop'), join(parent, 'moved'));
  renameSync(join(parent, 'other'), join(parent, 'shop'));

  expect(await json('list', '--project', 'shop')).toEqual([]);
});

test('ask handles memory without a model', async () => {
  const { run, json } = commandIn();

  expect((await run(['ask', '--memory'], 'remember that invoices round half up')).code).toBe(0);
  expect(await json('list')).toMatchObject([{ content: expect.stringContaining('round half up') }]);
});

test('a script that forgets to close the library still ends, with its turn extracted', async () => {
  const { env, folder, json } = commandIn();
  const script = `
    const { openMemory } = await import(${JSON.stringify(pathToFileURL(distPath('library.js')))});
    const memory = await openMemory('.');
    await memory.context('hello there');
    memory.observeTurn({ user: 'From now on, always use pnpm for installs.', assistant: 'Will do.' });`;

  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], { cwd: folder, env });

  expect(await json('list')).toMatchObject([{ source: 'extracted' }]);
});
