import { cpSync, existsSync, readFileSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { everythingIn, tempFolder } from '../../platform/testing/folders.ts';
import { collectionOf, contents, indexOf, reopened, save, snapshot } from './testing/collections.ts';

interface Case {
  name: string;
  files: Record<string, string | { text: string; encoding: 'utf16le' | 'latin1' }>;
  facts?: number;
  finds: string[];
  hides?: string[];
  keeps?: string[];
  types?: Record<string, string>;
}

const fixture = (name: string): string => fileURLToPath(new URL(`fixtures/${name}`, import.meta.url));
const cases: Case[] = JSON.parse(readFileSync(fixture('stores.json'), 'utf8')).cases;

test.each(cases)(
  'reads a directory: $name',
  async ({ files, facts, finds, hides = [], keeps = [], types = {} }) => {
    const bytes = Object.entries(files).map(([name, file]) => [
      name,
      typeof file === 'string'
        ? file
        : Buffer.from((file.encoding === 'utf16le' ? '\ufeff' : '') + file.text, file.encoding),
    ]);
    const collection = await collectionOf(Object.fromEntries(bytes));
    const holding = (text: string) => collection.all().find(({ content }) => content.includes(text));
    const { 'MEMORY.md': _index, ...others } = snapshot(collection.dir);

    expect(existsSync(join(collection.dir, '.tacit'))).toBe(false);
    expect(collection.problems()).toEqual([]);
    if (facts !== undefined) expect(collection.all()).toHaveLength(facts);
    for (const text of finds) expect(holding(text), text).toBeDefined();
    for (const text of hides) expect(JSON.stringify(collection.all())).not.toContain(text);
    for (const [text, type] of Object.entries(types)) expect(holding(text)?.type).toBe(type);

    const before = await contents(collection);
    await save(collection, 'One more fact');
    for (const text of keeps) expect(indexOf(collection)).toContain(text);
    expect(snapshot(collection.dir)).toMatchObject(others);
    expect(await contents(await reopened(collection))).toEqual([...before, 'One more fact'].sort());
  },
);

test.each([
  [
    'a block list and a block scalar',
    '---\ndescription: >\n  folded\n  text\nmetadata:\n  type: user\n  tags:\n    - a\n    - b\n---\nBody',
  ],
  ['a flow map', "---\nmetadata: { type: 'user', tags: [a, b] }\n---\nBody"],
  ['comments and a list of words', '---\n# mine\ntype: user # who\ntags: a, b\n---\nBody'],
  ['tabs, and blank lines first', '\n\n--- \nmetadata:\n\ttype: USER\n\ttags: [a, b]\n--- \nBody'],
  ['invalid YAML', '---\ndescription: "a" b: c\ntype: "user"\ntags:\n- a\n- b\n---\nBody'],
  ['old Mac line endings', '---\rtype: user\rtags: ["a", "b"]\r---\rBody\r'],
])('reads front matter with %s', async (_name, text) => {
  const collection = await collectionOf({ 'a.md': text });
  expect(collection.all()).toMatchObject([{ content: 'Body', type: 'user', tags: ['a', 'b'] }]);
});

test('prose between two rule lines is not taken for front matter', async () => {
  const text = '---\nShip on Mondays.\n---\nNever on Fridays.';
  expect(await contents(await collectionOf({ 'a.md': text }))).toEqual([text]);
});

test('UTF-8 with a stray byte, or cut inside a character, is still read as UTF-8', async () => {
  const collection = await collectionOf({
    'cut.md': Buffer.from('发布前先跑测试').subarray(0, -1),
    'mixed.md': Buffer.concat([Buffer.from('Zürich — '), Buffer.from('café', 'latin1')]),
  });
  expect(await contents(collection)).toEqual(['Zürich — café', expect.stringMatching(/^发布前先跑测/)]);
});

test('legacy encodings are read, and one that is not known is named', async () => {
  const texts = {
    'windows-1251': 'Перед релизом запускай тесты',
    'euc-kr': '배포는 월요일에만',
    big5: '發佈前先跑測試',
    shift_jis: '本番デプロイは金曜禁止',
  } as const;
  const files = Object.entries(texts).map(([name, text]) => [`${name}.md`, iconv.encode(text, name)]);
  const collection = await collectionOf({
    ...Object.fromEntries(files),
    'arabic.md': iconv.encode('شغل الاختبارات قبل النشر', 'windows-1256'),
  });
  expect(await contents(collection)).toEqual(Object.values(texts).sort());
  expect(collection.problems()).toMatchObject([{ reason: expect.stringContaining('Save it as UTF-8') }]);
});

test('what cannot be read is named and left untouched, and stops nothing else', async () => {
  const deep = 'a/b/c/d/e/f/g/h';
  const collection = await collectionOf({
    'MEMORY.md': '- [Cut](cut.md) — half\n',
    'good.md': 'Good',
    'binary.md': Buffer.from([0x89, 0x50, 0, 0, 0x1a, 0xff, 3]),
    'zeroed.md': '---\nname: zeroed\n---\n\0\0\0\0',
    'cut.md': '---\nname: cut\ndescription: half a fi',
    'huge.md': 'x'.repeat(256 * 1024 + 1),
    [`${deep}/deep.md`]: 'Deep',
    [`${deep}/i/deeper.md`]: 'Too deep',
  });
  const before = snapshot(collection.dir);
  await save(collection, 'New');

  expect(await contents(collection)).toEqual(['Deep', 'Good', 'New']);
  expect(
    collection.problems().map(({ file, reason }) => `${file.slice(collection.dir.length + 1)}: ${reason}`),
  ).toEqual([
    expect.stringMatching(/h.i: .*8 folders/),
    expect.stringMatching(/^binary.md: .*not text/),
    expect.stringMatching(/^cut.md: .*cut off/),
    expect.stringMatching(/^huge.md: .*256 KB/),
    expect.stringMatching(/^zeroed.md: .*not text/),
  ]);
  expect(snapshot(collection.dir)).toMatchObject({
    ...before,
    'MEMORY.md': expect.stringContaining('(cut.md)'),
  });
});

test('an index past its limit is named and left alone, and saving goes on', async () => {
  const collection = await collectionOf({ 'MEMORY.md': '- A note\n' });
  const index = join(collection.dir, 'MEMORY.md');
  truncateSync(index, 32 * 1024 * 1024 + 1);
  await save(collection, 'New');

  expect(await contents(collection)).toEqual(['New']);
  expect(collection.problems()).toEqual([{ file: index, reason: expect.stringContaining('32 MB') }]);
  expect(readFileSync(index)).toHaveLength(32 * 1024 * 1024 + 1);
});

test('no link, symbolic or in the index, leads outside the directory', async () => {
  const outside = tempFolder({ 'private.md': 'Outside text', 'index.md': '- Outside note\n' });
  const before = snapshot(outside);
  const collection = await collectionOf({ 'a.md': 'Inside' });
  symlinkSync(join(outside, 'private.md'), join(collection.dir, 'new.md'));
  symlinkSync(outside, join(collection.dir, 'folder'));
  symlinkSync(join(outside, 'index.md'), join(collection.dir, 'MEMORY.md'));
  await save(collection, 'New');
  await save(collection, 'Wished', { id: 'folder/x' });
  expect(await contents(collection)).toEqual(['Inside', 'New', 'Wished']);
  expect(collection.problems()).toHaveLength(3);

  const linking = await collectionOf({
    'MEMORY.md': `- [Private](${join(outside, 'private.md')})\n- [Up](../../x.md)\n`,
  });
  symlinkSync(outside, join(linking.dir, '.tacit'));
  await expect(save(linking, 'New')).rejects.toThrow('symbolic link');
  expect(await linking.state.read('private')).toBeUndefined();
  expect(JSON.stringify(linking.all())).not.toContain('Outside');
  expect(snapshot(outside)).toEqual(before);
});

test('opens a store of format version 1 whole', async () => {
  const dir = join(tempFolder(), 'memory');
  cpSync(fixture('format-1/memory'), dir, { recursive: true });
  const expected = JSON.parse(readFileSync(fixture('format-1/expected.json'), 'utf8'));
  const collection = await reopened({ dir });

  expect(collection.problems()).toEqual([]);
  expect(collection.all()).toHaveLength(expected.memories.length);
  for (const memory of expected.memories) expect(collection.get(memory.id)).toMatchObject(memory);
  expect(await collection.history()).toEqual(expected.history);
  const { key } = expected.history.find(({ action }: { action: string }) => action === 'removed');
  expect((await collection.write((writer) => writer.restore(key))).memory.content).toBe(
    'CI runs on the old cluster.',
  );
});

test('a store from a newer release is readable and refuses every write', async () => {
  const collection = await collectionOf({ 'a.md': 'Readable', '.tacit/format-version': '2\n' });
  const before = everythingIn(collection.dir);
  await expect(save(collection, 'New')).rejects.toMatchObject({
    code: 'newer-format',
    message: expect.stringContaining('update Tacit'),
  });
  await expect(collection.state.write('job', '')).rejects.toMatchObject({ code: 'newer-format' });
  await collection.state.writeCache('vectors', 'x');

  expect(await contents(collection)).toEqual(['Readable']);
  expect(everythingIn(collection.dir)).toBe(before);
});

test('reading creates nothing', async () => {
  const collection = await collectionOf({}, { watch: true });
  await Promise.all([
    collection.history(),
    collection.state.list('queue'),
    collection.state.read('x'),
    collection.state.writeCache('x', ''),
  ]);
  await collection.close();
  expect(existsSync(collection.dir)).toBe(false);
});

test('a folder that is named like a fact is read as a folder', async () => {
  const collection = await collectionOf({ 'notes.md/inner.md': 'Inner' });
  writeFileSync(join(collection.dir, 'work-log.md'), '- `npm test` — 1 ok\n');
  expect(await contents(collection)).toEqual(['Inner']);
});
