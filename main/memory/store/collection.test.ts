import { describe, expect, onTestFinished, test } from 'vitest';
import { systemClock as clock } from '../../platform/clock.ts';
import { openBackendCollection } from './backend-collection.ts';
import type { Collection, Delta } from './collection.ts';
import { InMemoryStore } from './in-memory-store.ts';
import { collectionOf, contents, draft, save } from './testing/collections.ts';

const KINDS: Record<string, () => Promise<Collection>> = {
  files: () => collectionOf(),
  'watched files': () => collectionOf({}, { watch: true }),
  'a backend': async () => {
    const collection = openBackendCollection({ store: new InMemoryStore(), scope: 'project', clock });
    onTestFinished(() => collection.close());
    return collection;
  },
};

describe.each(Object.entries(KINDS))('a collection of %s', (_kind, open) => {
  test('keeps every field that it is given', async () => {
    const collection = await open();
    const fields = {
      title: 'Deploy: branch',
      tags: ['ci', 'a, b'],
      importance: 0.9,
      pinned: true,
      quote: 'we deploy\nfrom staging',
      chatId: 'c1',
      type: 'feedback',
      source: 'extracted',
      createdAt: '2020-01-02T03:04:05.000Z',
    } as const;
    const memory = await save(collection, ' We deploy from staging. ', { ...fields, tags: [...fields.tags] });
    await collection.refresh();

    expect(memory).toMatchObject({
      ...fields,
      id: 'deploy-branch',
      content: 'We deploy from staging.',
      scope: 'project',
    });
    expect(collection.get(memory.id)).toBe(memory);
    expect(collection.all()).toBe(collection.all());
  });

  test('merges identical text, keeping its id, the higher importance and all tags', async () => {
    const collection = await open();
    const first = await save(collection, 'Use pnpm.', { tags: ['tools'], importance: 0.8 });
    const again = await collection.write((writer) =>
      writer.add(draft('use  PNPM', { tags: ['js'], importance: 0.3 })),
    );

    expect(again).toMatchObject({
      status: 'merged',
      memory: { id: first.id, tags: ['tools', 'js'], importance: 0.8 },
    });
    expect(await contents(collection)).toEqual(['Use pnpm.']);
  });

  test('does not lose an exception to a rule that only resembles it', async () => {
    const collection = await open();
    await save(collection, 'No default exports, except in pages/');
    await save(collection, 'No default exports');
    expect(collection.all()).toHaveLength(2);
  });

  test('applies four changes that are asked for at once', async () => {
    const collection = await open();
    await collection.write((writer) =>
      Promise.all(['a', 'b', 'c', 'A.'].map((text) => writer.add(draft(text)))),
    );
    await Promise.all(['d', 'e'].map((text) => save(collection, text)));
    expect(await contents(collection)).toEqual(['a', 'b', 'c', 'd', 'e']);
  });

  test.each([
    ['secret', draft('The password is hunter2xyz9')],
    ['secret', draft('Log in first', { quote: 'use postgres://app:s3cr3tPass9@db/app' })],
    ['limit', draft('x'.repeat(4_001))],
    ['invalid-argument', draft(' \n')],
    ['invalid-argument', draft('Fine', { importance: Number.NaN })],
  ])('refuses with "%s" and keeps nothing', async (code, refused) => {
    const collection = await open();
    await expect(collection.write((writer) => writer.add(refused))).rejects.toMatchObject({ code });
    expect([collection.all(), await collection.history()]).toEqual([[], []]);
  });

  test('an update drops what described the old text, and can be restored', async () => {
    const collection = await open();
    const { id, version } = await save(collection, 'We deploy from staging.', {
      title: 'Staging deploys',
      quote: 'from staging',
    });
    const { memory, key } = await collection.write((writer) =>
      writer.update(id, { content: 'We deploy from release.' }, 'extracted'),
    );

    expect(JSON.stringify({ ...memory, id: '', file: '' })).not.toMatch(/staging/i);
    expect(memory.version).not.toBe(version);
    await collection.write((writer) => writer.restore(key));
    expect(collection.get(id)).toMatchObject({
      content: 'We deploy from staging.',
      quote: 'from staging',
      source: 'user',
    });
    expect((await collection.history(id)).map(({ action, source }) => `${action} ${source}`)).toEqual([
      'restored user',
      'updated extracted',
      'saved user',
    ]);
  });

  test('a removed memory keeps its id for its return', async () => {
    const collection = await open();
    const old = await save(collection, 'Port 4100', { title: 'Port' });
    const { key } = await collection.write((writer) => writer.remove(old.id, 'extracted'));
    const newer = await save(collection, 'Port 4200', { title: 'Port' });
    await collection.write((writer) => writer.restore(key));

    expect(newer.id).not.toBe(old.id);
    expect(collection.get(old.id)?.content).toBe('Port 4100');
  });

  test('erasing takes the history too, and Undo brings both back', async () => {
    const collection = await open();
    const { id } = await save(collection, 'The demo tenant is kiwi');
    await collection.write((writer) => writer.update(id, { pinned: true }, 'user'));
    const history = await collection.history();
    const erased = await collection.write((writer) => writer.erase([id, 'unknown']));
    expect([collection.all(), await collection.history()]).toEqual([[], []]);

    await expect(erased.putBack()).rejects.toThrow('inside a write');
    await collection.write(async () => erased.putBack());
    expect(collection.get(id)).toMatchObject({ content: 'The demo tenant is kiwi', pinned: true });
    expect(await collection.history()).toEqual(history);
  });

  test('erases a memory that is only in the history', async () => {
    const collection = await open();
    const { id } = await save(collection, 'The demo tenant is kiwi');
    await collection.write((writer) => writer.remove(id, 'agent'));
    const erased = await collection.write((writer) => writer.erase([id]));

    expect(erased.memories.map(({ content }) => content)).toEqual(['The demo tenant is kiwi']);
    expect(await collection.history()).toEqual([]);
  });

  test('erasing everything takes the state as well', async () => {
    const collection = await open();
    await Promise.all([
      save(collection, 'One'),
      save(collection, 'Two'),
      collection.state.write('queue/1.json', '{}'),
    ]);
    const erased = await collection.write((writer) => writer.eraseAll());
    expect([collection.all(), await collection.history(), await collection.state.list('queue')]).toEqual([
      [],
      [],
      [],
    ]);

    await collection.write(() => erased.putBack());
    expect(await contents(collection)).toEqual(['One', 'Two']);
  });

  test('tells subscribers of each change until they leave', async () => {
    const collection = await open();
    const deltas: Delta[] = [];
    const leave = collection.subscribe((delta) => deltas.push(delta));
    const memory = await save(collection, 'One');
    await collection.write((writer) => writer.erase([memory.id]));
    leave();
    await save(collection, 'Two');
    expect(deltas).toEqual([
      { put: [memory], removed: [] },
      { put: [], removed: [memory.id] },
    ]);
  });

  test('can be read and refreshed inside a write', async () => {
    const collection = await open();
    const seen = await collection.write(async (writer) => {
      await writer.add(draft('One'));
      return [await contents(collection), (await collection.history()).length];
    });
    expect(seen).toEqual([['One'], 1]);
  });

  test('keeps state, and gives a role to one claimant at a time', async () => {
    const { state } = await open();
    await Promise.all([state.write('queue/b.json', 'b'), state.write('queue/a.json', 'a')]);
    await state.writeCache('vectors.bin', Uint8Array.of(1));
    expect(await state.list('queue')).toEqual(['queue/a.json', 'queue/b.json']);
    expect(await state.read('vectors.bin')).toEqual(Buffer.of(1));
    await state.remove('queue/a.json');
    expect(await state.read('queue/a.json')).toBeUndefined();
    for (const name of ['../x', 'x.md', 'a/b/c'])
      await expect(state.write(name, '')).rejects.toThrow('cannot name');

    const release = await state.claim('worker');
    expect(await state.claim('worker')).toBeUndefined();
    await release?.();
    await expect(state.claim('worker').then((again) => again?.().then(() => true))).resolves.toBe(true);
  });

  test('names what is unknown, and refuses writes once closed', async () => {
    const collection = await open();
    await expect(collection.write((writer) => writer.update('x', {}, 'user'))).rejects.toMatchObject({
      code: 'not-found',
    });
    await expect(collection.write((writer) => writer.restore('x'))).rejects.toMatchObject({
      code: 'not-found',
    });
    await collection.close();
    await expect(save(collection, 'Late')).rejects.toMatchObject({ code: 'closed' });
  });
});

test("a backend's failure is named, and leaves no trace of the save", async () => {
  const store = Object.assign(new InMemoryStore(), {
    put: () => Promise.reject(new Error('connection lost')),
  });
  const collection = openBackendCollection({ store, scope: 'project', clock });
  await expect(save(collection, 'One')).rejects.toMatchObject({
    code: 'storage',
    message: expect.stringContaining('connection lost'),
  });
  expect([collection.all(), await collection.history()]).toEqual([[], []]);
});

test('saving is refused at 100,000 memories, and reading goes on', async () => {
  const store = new InMemoryStore();
  const collection = openBackendCollection({ store, scope: 'project', clock });
  const first = await save(collection, 'First');
  for (let n = 1; n < 100_000; n++) await store.put({ ...first, id: `n${n}`, content: `n${n}` });

  await expect(save(collection, 'One more')).rejects.toThrow('100,000');
  expect(collection.all()).toHaveLength(100_000);
});
