import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { tempFolder } from '../../../platform/testing/folders.ts';
import type { Collection } from '../../store/collection.ts';
import { contentsOf, openRecall } from '../testing/memories.ts';
import type { Embedder } from '../types.ts';
import { MEANINGS, openEmbedder, tinyModel } from './testing/tiny-model.ts';

const [DOG, CAR, TEA] = ['The office dog is Biscuit', 'The company car is electric', 'Mei brings green tea'];
const FACTS = [DOG, CAR, TEA];

/** The tiny model, with a record of the facts that it embedded and a way to hold them up. */
async function startModel(meanings = MEANINGS) {
  const real = openEmbedder();
  await real.start({ folder: tempFolder(tinyModel(meanings)) });
  const model = { embedded: [] as string[], held: Promise.resolve() };
  const embedder: Embedder = {
    ...real,
    async embed(texts, purpose) {
      if (purpose === 'memory') {
        model.embedded.push(...texts);
        await model.held;
      }
      return real.embed(texts, purpose);
    },
  };
  const hold = () => {
    let release = () => {};
    model.held = new Promise((resolve) => {
      release = resolve;
    });
    return release;
  };
  return { embedder, embedded: model.embedded, hold };
}

async function indexed(facts: string[], embedder: Embedder, root?: string) {
  const opened = await openRecall(facts, embedder, root);
  await opened.recall.settled();
  return opened;
}

const cacheFiles = (collection: Collection) => collection.state.list('vectors');

test('a fact is found by a word that it does not hold, and unrelated ones stay away', async () => {
  const { embedder } = await startModel();
  const { search, recall } = await indexed([...FACTS, '周五不发版'], embedder);

  expect(await search('puppy')).toEqual([DOG]);
  expect(await search('electric hound')).toEqual(expect.arrayContaining([DOG, CAR]));
  expect(await search('garden')).toEqual([]);
  expect(await search('哪天发版')).toEqual(['周五不发版']);
  expect(await search('今年的预算')).toEqual([]);
  expect(await recall.matchingAll('puppy')).toEqual([]);
  expect(contentsOf(await recall.resembling('Our vehicle runs on diesel'))).toEqual([CAR]);
});

test('a search does not wait for indexing, and carries on when the model stops', async () => {
  const { embedder, hold, embedded } = await startModel();
  const release = hold();
  const { search, recall } = await openRecall(FACTS, embedder);
  await expect.poll(() => embedded).toHaveLength(1);
  expect(await search('electric')).toEqual([CAR]);

  const progress: string[] = [];
  release();
  await recall.settled((done, total) => progress.push(`${done} of ${total}`));
  expect(progress).toEqual(expect.arrayContaining(['1 of 3', '2 of 3', '3 of 3']));
  expect(await search('vehicle')).toEqual([CAR]);

  await embedder.stop();
  expect(await search('vehicle')).toEqual([]);
  expect(await search('electric')).toEqual([CAR]);
  await embedder.start({ folder: tempFolder(tinyModel()) });
  await recall.settled();
  expect(await search('vehicle')).toEqual([CAR]);
});

test('the next start embeds only what was edited meanwhile, and never answers from the old text', async () => {
  const { embedder, embedded } = await startModel();
  const first = await indexed(FACTS, embedder);
  const file = first.project.findIdentical(DOG)?.file ?? '';
  await first.close();
  writeFileSync(file, readFileSync(file, 'utf8').replace(`\n\n${DOG}`, '\n\nThe office server is Biscuit'));
  embedded.length = 0;

  const { search } = await indexed([], embedder, first.root);
  expect(embedded).toEqual(['The office server is Biscuit']);
  expect(await search('puppy')).toEqual([]);
  expect(await search('beverage')).toEqual([TEA]);
});

test("a damaged cache and another model's are rebuilt", async () => {
  const { embedder, embedded } = await startModel();
  const first = await indexed(FACTS, embedder);
  for (const name of await cacheFiles(first.project)) {
    const bytes = (await first.project.state.read(name)) ?? Buffer.alloc(0);
    await first.project.state.writeCache(name, bytes.fill(7, bytes.length - 3));
  }
  await first.close();
  const second = await indexed([], embedder, first.root);
  expect(embedded).toHaveLength(2 * FACTS.length);
  await second.close();

  const other = await startModel(MEANINGS.toReversed());
  const { search } = await indexed([], other.embedder, first.root);
  expect(other.embedded).toHaveLength(FACTS.length);
  expect(await search('puppy')).toEqual([DOG]);
});

test('forgetting erases the vector and no other, also while the model is off', async () => {
  const { embedder, embedded } = await startModel();
  const facts = Array.from({ length: 20 }, (_, i) => `Dog number ${i}`);
  const first = await indexed(facts, embedder);
  await first.close();
  const off = await openRecall([], undefined, first.root);
  const [kept, ...others] = off.project.all();
  await off.recall.purge(others);
  expect(await cacheFiles(off.project)).toHaveLength(1);
  await off.close();

  embedded.length = 0;
  const on = await indexed([], embedder, first.root);
  expect(embedded.toSorted()).toEqual(contentsOf(others).sort());
  expect(embedded).not.toContain(kept?.content);
  await on.recall.purge(on.project.all());
  await on.recall.close();
  expect(await cacheFiles(on.project)).toEqual([]);
});

test('a vector that was being computed when its fact was forgotten is not kept', async () => {
  const { embedder, embedded, hold } = await startModel();
  const release = hold();
  const { save, recall, project } = await openRecall([], embedder);
  const memory = await save(DOG);
  await expect.poll(() => embedded).toEqual([DOG]);
  await recall.purge([memory]);
  release();
  await recall.settled();

  expect(await cacheFiles(project)).toEqual([]);
});
