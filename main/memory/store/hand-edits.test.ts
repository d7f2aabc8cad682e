import { appendFileSync, mkdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { everythingIn, writeFiles } from '../../platform/testing/folders.ts';
import {
  collectionOf,
  contents,
  draft,
  editByHand,
  indexOf,
  manyFacts,
  reopened,
  save,
} from './testing/collections.ts';

const shown = (memory: object | undefined): string =>
  JSON.stringify({ ...memory, id: '', file: '', version: '' });

describe.each([false, true])('with watch %s', (watch) => {
  const open = (files = {}) => collectionOf({ ...manyFacts(), ...files }, { watch });

  test.each([
    ['the body', (text: string) => text.replace(/4100\.\n$/, '4300.\n')],
    ['the whole file', (text: string) => text.replaceAll('4100', '4300')],
  ])('after an edit of %s the old text is not used, here or after a restart', async (_part, edit) => {
    const collection = await open();
    const { id, file } = await save(collection, 'The dev port is 4100.', {
      id: 'port',
      title: 'Port 4100',
      quote: 'port is 4100',
    });
    editByHand(file, edit);
    await collection.refresh();

    for (const seen of [collection, await reopened(collection)]) {
      expect(seen.get(id)).toMatchObject({ content: 'The dev port is 4300.', source: 'file' });
      expect(shown(seen.get(id))).not.toContain('4100');
    }
    await save(collection, 'Another');
    expect(indexOf(collection)).not.toContain('4100');
    editByHand(file, (text) => text.replace(/4300\.\n$/, '4500.\n'));
    expect(shown((await reopened(collection)).get(id))).not.toContain('4300');
  });

  test('a reworded index line is kept and used', async () => {
    const collection = await open();
    const { id } = await save(collection, 'The dev port is 4100.');
    editByHand(join(collection.dir, 'MEMORY.md'), (text) =>
      text.replace(/\[The dev.*/, `[Port](${id}.md) — ask Lee first`),
    );
    await collection.write((writer) => writer.update(id, { pinned: true }, 'user'));

    expect((await reopened(collection)).get(id)).toMatchObject({ title: 'Port', summary: 'ask Lee first' });
    expect(indexOf(collection)).toContain(`- [Port](${id}.md) — ask Lee first\n`);
  });

  test("an edit of ZCode's file outranks the line that held its old words", async () => {
    const collection = await open({
      'MEMORY.md': '- [Deploys](a.md) — from staging\n',
      'a.md': 'We deploy from staging.',
    });
    writeFileSync(join(collection.dir, 'a.md'), 'We deploy from release.');
    await save(collection, 'Another');
    expect(shown((await reopened(collection)).get('a'))).not.toContain('staging');
  });

  test("an edit of ZCode's file outranks a title that held its old words", async () => {
    const collection = await open({
      'MEMORY.md': '- [Staging deploys](a.md) — how we ship\n',
      'a.md': '---\ndescription: how we ship\n---\nWe deploy from staging.',
    });
    editByHand(join(collection.dir, 'a.md'), (text) => text.replace('staging', 'release'));
    await save(collection, 'Another');
    expect(shown((await reopened(collection)).get('a'))).not.toMatch(/staging/i);
  });

  test('an added file counts, and a deleted line returns, with a line at the next write', async () => {
    const collection = await open();
    const { id } = await save(collection, 'Kept');
    editByHand(join(collection.dir, 'MEMORY.md'), (text) => text.replace(/- \[Kept.*\n/, ''));
    writeFiles(collection.dir, { 'topics/db (new).md': 'The replica lags.' });
    expect(await contents(collection)).toEqual(expect.arrayContaining(['Kept', 'The replica lags.']));

    await save(collection, 'One');
    await save(await reopened(collection), 'Two');
    expect(indexOf(collection).split(`(${id}.md)`)).toHaveLength(2);
    expect(indexOf(collection).split('(topics/db%20%28new%29.md)')).toHaveLength(2);
  });

  test('a deleted file is gone with its line, and prose that mentions it stays', async () => {
    const collection = await open({
      'MEMORY.md': '- [CI](ci.md) — on Buildbarn\n  and slow\nSee [CI](ci.md) first.\n',
      'ci.md': 'CI text',
    });
    rmSync(join(collection.dir, 'ci.md'));
    expect((await contents(collection)).filter((text) => !text.startsWith('Filler'))).toEqual([
      'See [CI](ci.md) first.',
    ]);
    await save(collection, 'One');
    expect(indexOf(collection)).toMatch(/^See \[CI\]\(ci.md\) first.\n/);
  });

  test('an edit is seen though its size and modification time are the same', async () => {
    const collection = await open();
    const { id, file } = await save(collection, 'Port 4100');
    for (let port = 4101; port < 4120; port++) {
      const { atime, mtime } = statSync(file);
      editByHand(file, (text) => text.replace(/\d+\n$/, `${port}\n`));
      utimesSync(file, atime, mtime);
      await collection.refresh();
      expect(collection.get(id)?.content).toBe(`Port ${port}`);
    }
  });

  test('an edit made during a write wins over it', async () => {
    const collection = await open();
    const { id, file } = await save(collection, 'Port 4100');
    const writing = collection.write((writer) => {
      editByHand(file, (text) => text.replace(/4100\n$/, '4300\n'));
      return writer.update(id, { content: 'Port unknown' }, 'extracted');
    });
    await expect(writing).rejects.toMatchObject({ code: 'conflict' });
    expect(collection.get(id)?.content).toBe('Port 4300');
    expect(JSON.stringify(await collection.history())).not.toContain('unknown');
  });

  test.each([0, 2_000])(
    'a note typed during a write survives it, in an index of %i comments',
    async (size) => {
      const collection = await open({ 'MEMORY.md': '<!-- only padding -->\n'.repeat(size) });
      const { id } = await save(collection, 'Port 4100');
      await collection.write(async (writer) => {
        appendFileSync(join(collection.dir, 'MEMORY.md'), '- Ask Lee first\n');
        await writer.add(draft('Another'));
        appendFileSync(join(collection.dir, 'MEMORY.md'), '- Ask Kim second\n');
        await writer.erase([id]);
      });
      expect(await contents(collection)).toEqual(
        expect.arrayContaining(['Another', 'Ask Lee first', 'Ask Kim second']),
      );
      expect(indexOf(collection)).not.toContain('4100');
    },
  );

  test('edits go into the history once, and can be restored', async () => {
    const collection = await open();
    const { id, file } = await save(collection, 'Port 4100');
    const other = await reopened(collection, { watch });
    editByHand(file, (text) => text.replace(/4100\n$/, '4300\n'));
    await Promise.all([collection.refresh(), other.refresh()]);
    const [seen] = await collection.history(id);
    expect(seen).toMatchObject({
      action: 'updated',
      source: 'file',
      before: 'Port 4100',
      after: 'Port 4300',
    });

    await collection.write((writer) => writer.restore(seen?.key ?? ''));
    await other.close();
    expect((await collection.history(id)).map(({ source }) => source)).toEqual(['user', 'file', 'user']);
    expect(collection.get(id)?.content).toBe('Port 4100');
  });

  test('a secret written by hand reaches neither the history nor the index', async () => {
    const collection = await open({
      'db.md': `${'Long. '.repeat(20)}Use postgres://app:s3cr3tPass9xyzzy@db.internal/app`,
    });
    await save(collection, 'One');
    expect(indexOf(collection)).not.toContain('s3cr');
    await collection.write((writer) => writer.update('db', { content: 'Use $DATABASE_URL' }, 'user'));
    expect(everythingIn(collection.dir)).not.toContain('s3cr');
  });

  test('deleting the directory is a full reset, and a new one is followed', async () => {
    const collection = await open();
    await save(collection, 'The demo tenant is kiwi');
    rmSync(collection.dir, { recursive: true });
    mkdirSync(collection.dir);
    expect([await contents(collection), await collection.history()]).toEqual([[], []]);

    writeFiles(collection.dir, manyFacts());
    await save(collection, 'Fresh');
    writeFiles(collection.dir, { 'filler-1.md': 'Changed' });
    expect(await contents(collection)).toContain('Changed');
    expect(everythingIn(collection.dir)).not.toContain('kiwi');
  });

  test('a reset also leaves nothing of a directory that Tacit had never written to', async () => {
    const collection = await open({ 'a.md': 'The demo tenant is kiwi' });
    rmSync(collection.dir, { recursive: true });
    await save(collection, 'Fresh');
    expect(everythingIn(collection.dir)).not.toContain('kiwi');
  });

  test('folders that are renamed, replaced or moved away with their parent are followed', async () => {
    const collection = await open({ 'a/b/x.md': 'First' });
    renameSync(join(collection.dir, 'a'), join(collection.dir, 'c'));
    await collection.refresh();
    writeFiles(collection.dir, { 'c/b/x.md': 'Second', 'd.md/y.md': 'Third' });
    await collection.refresh();
    expect(['a/b/x', 'c/b/x', 'd.md/y'].map((id) => collection.get(id)?.content)).toEqual([
      undefined,
      'Second',
      'Third',
    ]);

    const parent = dirname(collection.dir);
    renameSync(parent, `${parent}-away`);
    const whileAway = await contents(collection);
    renameSync(`${parent}-away`, parent);
    expect(whileAway).toEqual([]);
  });
});

test.each([
  ['plain text', 'Releases go out on Mondays\n', 'We deploy from staging.', undefined],
  [
    'new front matter',
    '---\ntype: user\n---\nReleases go out on Mondays\n',
    'From staging, we deploy.',
    'Staging',
  ],
  [
    'a long text',
    'Releases go out on Mondays\n',
    `We deploy from staging ${'and so on '.repeat(30)}`,
    undefined,
  ],
])('a file overwritten with %s while Tacit is closed loses its old line', async (_kind, text, old, title) => {
  const collection = await collectionOf();
  const { id, file } = await save(collection, old, { id: 'a', title });
  await collection.close();
  writeFileSync(file, text);

  const next = await reopened(collection);
  expect(shown(next.get(id))).not.toMatch(/staging/i);
  await save(next, 'Another');
  expect(indexOf(next)).not.toMatch(/staging/i);
});

test('a line that was reworded for an overwritten file is kept', async () => {
  const collection = await collectionOf();
  const { id, file } = await save(collection, 'We deploy from staging.', { id: 'a' });
  await collection.close();
  writeFileSync(file, 'We deploy from release.');
  writeFiles(collection.dir, { 'MEMORY.md': '- [Deploys](a.md) — no longer from staging\n' });

  expect((await reopened(collection)).get(id)).toMatchObject({
    title: 'Deploys',
    summary: 'no longer from staging',
  });
});

test.each([
  ['deploys', '[Deploys](a.md) — We deploy from the staging branch'],
  ['deploys', '[Deploys](a.md): we deploy from the staging branch.'],
  ['deploys', '[Staging deploys](a.md) — We deploy from the staging'],
  ['Deploy from staging', '[We deploy from the staging branch](a.md)'],
])("ZCode's file, edited while Tacit is closed, outranks the name %s and the line %s", async (name, line) => {
  const collection = await collectionOf({
    'MEMORY.md': `- ${line}\n`,
    'a.md': `---\nname: ${name}\ndescription: We deploy from the staging branch\n---\nWe deploy from the release branch.\n`,
  });

  expect(shown(collection.get('a'))).not.toMatch(/staging/i);
});

test('an update does not bring back a title that was given as the name', async () => {
  const collection = await collectionOf({
    'a.md': '---\nname: Staging deploys\n---\nWe deploy from staging.\n',
  });
  await collection.write((writer) => writer.update('a', { content: 'We deploy from release.' }, 'user'));

  expect(shown((await reopened(collection)).get('a'))).not.toMatch(/staging/i);
});

test('subscribers hear of the disk without a refresh, also before the directory exists', async () => {
  const collection = await collectionOf({}, { watch: true });
  const heard: string[] = [];
  collection.subscribe(({ put, removed }) => heard.push(...put.map(({ content }) => content), ...removed));
  writeFiles(collection.dir, { 'a.md': 'One' });
  await expect.poll(() => heard).toEqual(['One']);
  rmSync(join(collection.dir, 'a.md'));
  await expect.poll(() => heard).toEqual(['One', 'a']);
});

test('an edit is seen after more events than the system can queue', async () => {
  const collection = await collectionOf(manyFacts(), { watch: true });
  for (let n = 0; n < 20_000; n++) utimesSync(join(collection.dir, `filler-${n % 2}.md`), n, n);
  writeFiles(collection.dir, { 'filler-7.md': 'Changed' });
  expect(await contents(collection)).toContain('Changed');
});

test.runIf(process.platform === 'linux')(
  'a file whose name is not UTF-8 is named until it is renamed',
  async () => {
    const collection = await collectionOf({ 'a.md': 'One' });
    const path = Buffer.concat([Buffer.from(collection.dir), Buffer.from('/café.md', 'latin1')]);
    writeFileSync(path, 'Two');
    await collection.refresh();
    expect(collection.problems()).toMatchObject([{ reason: expect.stringContaining('UTF-8') }]);

    renameSync(path, join(collection.dir, 'cafe.md'));
    expect([await contents(collection), collection.problems()]).toEqual([['One', 'Two'], []]);
  },
);
