import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { everythingIn, writeFiles } from '../../../platform/testing/folders.ts';
import { FileBackend } from '../../store/files/file-backend.ts';
import {
  collectionOf,
  contents,
  indexOf,
  manyFacts,
  reopened,
  save,
  snapshot,
} from '../../store/testing/collections.ts';

const TEXT = 'The demo tenant is "kiwi".';

test('an erased text is in no file', async () => {
  const collection = await collectionOf({
    'MEMORY.md': `Note that the demo  tenant is "KIWI", so ask Lee.\n<!-- ${TEXT} -->\n`,
  });
  const quote = 'we use pnpm and our demo tenant is called kiwi';
  const { id } = await save(collection, 'The demo tenant is mango.', { title: 'Tenant' });
  await collection.write((writer) =>
    writer.update(id, { content: TEXT, quote: 'tenant is called kiwi' }, 'user'),
  );
  const other = await save(collection, 'We use npm.', { quote });
  await collection.write((writer) => writer.update(other.id, { content: 'We use pnpm.', quote }, 'user'));
  const unrelated = await save(collection, 'The staging tenant is shared.', {
    quote: 'the staging tenant is shared',
  });
  await collection.state.writeCache('search.json', JSON.stringify([TEXT]));
  await collection.state.writeCache('other.json', '[]');
  writeFiles(collection.dir, { [`.tacit/.tacit-${spawnSync(process.execPath, ['-v']).pid}-ab.tmp`]: TEXT });
  await collection.write((writer) => writer.erase([id]));

  expect(everythingIn(collection.dir)).not.toMatch(/kiwi|mango/i);
  expect(await contents(collection)).toEqual([
    'Note that …, so ask Lee.',
    'The staging tenant is shared.',
    'We use pnpm.',
  ]);
  expect(collection.get(unrelated.id)).toBe(unrelated);
  expect(await collection.state.read('other.json')).toBeDefined();
});

test('erasing a short text, or a part of another fact, harms nothing else', async () => {
  const collection = await collectionOf({ 'MEMORY.md': '- Use tabs in Makefiles\n' });
  const longer = await save(collection, 'No default exports, except in pages/');
  const ids = [(await save(collection, 'tabs')).id, (await save(collection, 'No default exports')).id];
  await collection.write((writer) => writer.erase(ids));

  expect(await contents(collection)).toEqual([longer.content, 'Use tabs in Makefiles']);
  expect(collection.get(longer.id)).toBe(longer);
  expect(await collection.history()).toHaveLength(1);
});

test('erasing one of two duplicates leaves the other, also when that is a note', async () => {
  const collection = await collectionOf({ 'MEMORY.md': `- ${TEXT}\n`, 'tenant.md': TEXT });
  await collection.write((writer) => writer.erase(['tenant']));

  expect(await contents(collection)).toEqual([TEXT]);
});

test('Undo brings back the same bytes in the same places', async () => {
  const index = `# Top\n- [Tenant](a/t.md): mine\nRemember: ${TEXT} Ask Lee.\n`;
  const collection = await collectionOf({
    'MEMORY.md': index,
    'a/t.md': Buffer.from(`\ufeff${TEXT}\r\n`, 'utf16le'),
  });
  const before = snapshot(collection.dir);
  const erased = await collection.write((writer) => writer.erase(['a/t']));
  await collection.write(() => erased.putBack());
  expect(snapshot(collection.dir)).toMatchObject(before);
});

test('Undo overwrites nothing that took the name since', async () => {
  const collection = await collectionOf();
  const { id } = await save(collection, 'Port 4100', { title: 'Port' });
  const erased = await collection.write((writer) => writer.erase([id]));
  await save(collection, 'Port 4200', { title: 'Port' });
  await collection.write(() => erased.putBack());
  expect(await contents(collection)).toEqual(['Port 4100', 'Port 4200']);
});

test('a process that saw the memory vanish does not write it into the history', async () => {
  const collection = await collectionOf();
  const { id } = await save(collection, TEXT);
  const other = await reopened(collection, { watch: true });
  await collection.write((writer) => writer.erase([id]));
  await other.refresh();
  expect(await other.history()).toEqual([]);
  await save(other, 'Another');
  expect(everythingIn(collection.dir)).not.toContain('kiwi');
});

test('forgetting everything leaves headings, and files that could not be read', async () => {
  const collection = await collectionOf({
    'MEMORY.md': '# Notes\n- A note\n',
    'cut.md': '---\nname: cut',
    'work-log.md': '- `make` — 1 ok',
  });
  await save(collection, TEXT);
  await collection.write((writer) => writer.eraseAll());
  expect(indexOf(collection)).toBe('# Notes\n');
  expect(['cut.md', 'work-log.md'].map((name) => existsSync(join(collection.dir, name)))).toEqual([
    true,
    false,
  ]);
  expect(everythingIn(collection.dir)).not.toContain('kiwi');
});

test("a large store's cache gives the same memories, hides no edit and keeps no erased text", async () => {
  const secret = 'Use postgres://app:s3cr3tPass9@db/app';
  const first = await collectionOf({ ...manyFacts(520), 'MEMORY.md': '- [Mine](filler-1.md) — my words\n' });
  const { id } = await save(first, TEXT, { tags: ['a'], quote: 'tenant is kiwi', title: 'Tenant' });
  await first.close();
  const cache = join(first.dir, '.tacit', 'cache', 'facts-1');
  const byId = (memories: readonly { id: string }[]) =>
    Object.fromEntries(memories.map((memory) => [memory.id, memory]));
  expect(byId((await reopened(first)).all())).toEqual(byId(first.all()));

  const watching = await reopened(first, { watch: true });
  writeFiles(first.dir, { 'MEMORY.md': indexOf(first).replace('my words', 'new words') });
  await watching.refresh();
  expect(watching.get('filler-1')?.summary).toBe('new words');

  writeFiles(first.dir, { 'filler-2.md': 'Filler X.\n', 'db.md': secret });
  rmSync(join(first.dir, 'filler-3.md'));
  writeFileSync(cache, readFileSync(cache, 'utf8').replace('Filler 4.', 'Filler ?.'));
  const second = await reopened(first);
  expect([2, 3, 4].map((n) => second.get(`filler-${n}`)?.content)).toEqual([
    'Filler X.',
    undefined,
    'Filler 4.',
  ]);
  await second.close();
  expect(readFileSync(cache, 'utf8')).not.toMatch(/s3cr|Filler 3\./);

  await watching.write((writer) => writer.erase([id]));
  expect(everythingIn(first.dir)).not.toContain('kiwi');
});

test('a process that opens in the middle of an erasure does not write the text into the history', async () => {
  const collection = await collectionOf();
  const { id } = await save(collection, TEXT);
  const { take } = FileBackend.prototype;
  let other = collection;
  vi.spyOn(FileBackend.prototype, 'take').mockImplementationOnce(async function (...args) {
    other = await reopened(collection);
    return take.apply(this, args);
  });
  await collection.write((writer) => writer.erase([id]));

  await other.refresh();
  await save(other, 'Another');

  expect(everythingIn(collection.dir)).not.toContain('kiwi');
});
