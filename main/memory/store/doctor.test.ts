import { expect, test } from 'vitest';
import { examine } from './doctor.ts';
import { collectionOf, save, snapshot } from './testing/collections.ts';

test('names what is wrong, and fixes only the index', async () => {
  const collection = await collectionOf({
    'MEMORY.md': '<<<<<<< HEAD\n- [Gone](gone.md) — gone\n- [Key](key.md) — key\n',
    'unlisted.md': 'Unlisted',
    'cut.md': '---\nname: cut',
    'key.md': 'Use postgres://app:s3cr3tPass9@db/app',
  });
  const before = snapshot(collection.dir);
  const looked = await examine(collection, { fix: false });
  expect(looked.problems.map(({ fixed }) => fixed)).toEqual([false, false, false, false, false]);
  expect(JSON.stringify(looked)).not.toContain('s3cr');
  expect(snapshot(collection.dir)).toEqual(before);

  const { problems } = await examine(collection, { fix: true });
  expect(problems.filter(({ fixed }) => fixed).map(({ reason }) => reason)).toEqual([
    'It has no line in MEMORY.md.',
    'A line links to gone.md, which is gone.',
  ]);
  expect(snapshot(collection.dir)).toMatchObject({
    ...before,
    'MEMORY.md': expect.stringContaining('(unlisted.md)'),
  });
});

test('finds nothing wrong with a store that Tacit wrote, or with none', async () => {
  const collection = await collectionOf();
  expect(await examine(collection, { fix: true })).toEqual({ problems: [] });
  await save(collection, 'A [long] <!-- text --> \\ '.repeat(20));
  expect(await examine(collection, { fix: true })).toEqual({ problems: [] });
});

test('an index line that leaves out a secret is not called outdated', async () => {
  const collection = await collectionOf({ 'key.md': 'Use postgres://app:s3cr3tPass9@db/app' });
  await save(collection, 'Another');
  expect((await examine(collection, { fix: false })).problems).toMatchObject([
    { reason: expect.stringContaining('It holds a password') },
  ]);
});
