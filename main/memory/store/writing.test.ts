import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { decodeText, encodeText } from '../../platform/text.ts';
import { collectionOf, contents, indexOf, reopened, save, snapshot } from './testing/collections.ts';

const frontMatterOf = (file: string): string =>
  readFileSync(file, 'utf8').split('\n---\n')[0]?.slice(4) ?? '';

test("writes ZCode's format", async () => {
  const collection = await collectionOf();
  const { file } = await save(collection, 'We deploy from the staging branch.', {
    title: 'Deploy branch',
    quote: 'we deploy from staging',
  });

  expect(indexOf(collection)).toBe(
    '- [Deploy branch](deploy-branch.md) — We deploy from the staging branch\n',
  );
  expect(parse(frontMatterOf(file))).toMatchObject({
    name: 'deploy-branch',
    description: 'We deploy from the staging branch',
    metadata: { node_type: 'memory', type: 'project', source: 'user', quote: 'we deploy from staging' },
  });
  expect(Object.keys(snapshot(collection.dir)).sort()).toEqual([
    join('.tacit', 'format-version'),
    join('.tacit', 'history.jsonl'),
    'MEMORY.md',
    'deploy-branch.md',
  ]);
});

test('each title gets its own valid file inside the directory', async () => {
  const collection = await collectionOf({ 'Taken.md': 'Taken by hand' });
  const opening = 'one two three four five six seven eight nine ten eleven twelve';
  const titles = [
    '部署',
    'Memory',
    'work log',
    'CON',
    'lpt1',
    '../x',
    'a:b*?"<>|',
    '...',
    'taken',
    `${opening} a`,
    `${opening} b`,
    '𠮷'.repeat(90),
  ];
  const files = await Promise.all(
    titles.map(async (title, n) => (await save(collection, `Fact ${n}`, { title })).file),
  );
  const wishes = await Promise.all(
    ['../up', 'NUL.txt', 'MEMORY', 'Kept_as is'].map((id) => save(collection, `Wish ${id}`, { id })),
  );

  expect(files.slice(0, 9).map((file) => basename(file, '.md'))).toEqual([
    '部署',
    'memory-fact',
    'work-log-fact',
    'con-fact',
    'lpt1-fact',
    'x',
    'a-b',
    'fact',
    'taken-2',
  ]);
  expect(wishes.map(({ id }) => id)).toEqual(['up', 'nul-txt', 'memory-fact-2', 'Kept_as is']);
  expect(new Set(files.map(dirname))).toEqual(new Set([collection.dir]));
  expect(await contents(await reopened(collection))).toHaveLength(17);
});

test('a fact that is proposed again and again stays one file, its bytes unchanged', async () => {
  const collection = await collectionOf();
  await save(collection, 'We use pnpm.');
  const before = snapshot(collection.dir);
  for (let turn = 0; turn < 20; turn++) await save(collection, 'we use pnpm', { source: 'extracted' });
  expect(snapshot(collection.dir)).toEqual(before);
});

test('an update keeps the keys that Tacit does not know', async () => {
  const front =
    'name: Reply style\nowner: kim\nversion: 1.10\nlinks:\n  - a\n  - b: c\nmetadata:\n  type: user\n  originSessionId: sess_1\n  note: |\n    two\n    lines';
  const collection = await collectionOf({
    'a.md': `---\n${front}\n---\nOld`,
    'b.md': '---\nowner: a: b\n---\nBroken',
  });
  const { memory } = await collection.write((writer) => writer.update('a', { content: 'New' }, 'user'));
  const broken = await collection.write((writer) => writer.update('b', { pinned: true }, 'user'));

  expect(parse(frontMatterOf(memory.file))).toMatchObject({
    name: 'Reply style',
    owner: 'kim',
    links: ['a', { b: 'c' }],
    metadata: { type: 'user', originSessionId: 'sess_1', note: 'two\nlines\n' },
  });
  expect(frontMatterOf(memory.file)).toContain('version: 1.10');
  expect(parse(frontMatterOf(broken.memory.file)).owner).toBe('a: b');
});

test.each([0, 25])('an update keeps comments, beside %i more keys', async (count) => {
  const keys = Array.from({ length: count }, (_, n) => `\n  key${n}: ${n}`).join('');
  const front = `# reviewed in May\nname: a\ntype: user # who I am\nempty:\nmetadata:\n  # see the wiki\n  pinned: true # for the audit\n  importance: 0.9 # matters${keys}`;
  const collection = await collectionOf({ 'a.md': `---\n${front}\n---\nOld` });
  await collection.write((writer) => writer.update('a', { pinned: false }, 'user'));
  const { memory } = await collection.write((writer) => writer.update('a', { content: 'New' }, 'user'));

  const written = frontMatterOf(memory.file);
  for (const comment of ['reviewed in May', 'who I am', 'see the wiki', 'for the audit', 'matters'])
    expect(written.split(`# ${comment}`)).toHaveLength(2);
  expect(written.split('\n').length + 2).toBeLessThanOrEqual(30);
  expect(parse(written)).toMatchObject({ empty: null, metadata: { type: 'user', importance: 0.9 } });
  expect((await reopened(collection)).get('a')).toMatchObject({ type: 'user', pinned: false });
});

test('the front matter closes within 30 lines, whatever it holds', async () => {
  const keys = Array.from({ length: 20 }, (_, n) => `  key${n}: a, b`).join('\n');
  const collection = await collectionOf({ 'a.md': `---\nmetadata:\n${keys}\n---\nText` });
  const patch = {
    tags: Array.from({ length: 60 }, (_, n) => `tag${n}`),
    quote: 'line\n'.repeat(50).trim(),
    title: 'One, two',
    pinned: true,
  };
  const { memory } = await collection.write((writer) => writer.update('a', patch, 'user'));

  expect(frontMatterOf(memory.file).split('\n').length + 2).toBeLessThanOrEqual(30);
  expect(parse(frontMatterOf(memory.file)).metadata.key19).toBe('a, b');
  expect((await reopened(collection)).get('a')).toMatchObject({ ...patch, source: 'file' });
});

test.each(['utf8-bom', 'utf16le-bom', 'utf16be-bom', 'windows-1252'] as const)(
  'an index in %s keeps its encoding and line endings',
  async (encoding) => {
    const collection = await collectionOf({ 'MEMORY.md': encodeText('# Café\r\n- A note', encoding) });
    const { id } = await save(collection, 'First');
    await save(collection, 'Crème');
    await collection.write((writer) => writer.erase([id]));
    const text = '# Café\r\n- A note\r\n- [Crème](crème.md) — Crème\r\n';
    expect(decodeText(readFileSync(join(collection.dir, 'MEMORY.md')))).toEqual({ text, encoding });
  },
);

test('an index that cannot hold a new line becomes UTF-8', async () => {
  const collection = await collectionOf({ 'MEMORY.md': Buffer.from('- Café\n', 'latin1') });
  await save(collection, '部署');
  await save(collection, 'Crème');
  expect(indexOf(collection)).toBe('- Café\n- [部署](部署.md) — 部署\n- [Crème](crème.md) — Crème\n');
});

test.skipIf(process.platform === 'win32')('all that it creates is for the owner only', async () => {
  const collection = await collectionOf();
  await save(collection, 'One');
  await collection.state.write('queue/1.json', '');
  await collection.state.writeCache('vectors/a', '');
  for (const name of ['', ...readdirSync(collection.dir, { recursive: true, encoding: 'utf8' })]) {
    expect(statSync(join(collection.dir, name)).mode & 0o077, name).toBe(0);
  }
});
