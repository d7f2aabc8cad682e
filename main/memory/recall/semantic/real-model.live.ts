import { expect, test } from 'vitest';
import { openRecall } from '../testing/memories.ts';
import { openEmbedder } from './testing/tiny-model.ts';

const FACTS = [
  'Ana is allergic to peanuts',
  'The office closes for the winter holidays',
  'Customers complain that the parcels arrive late',
  '周五不发版',
  '金额一律用分',
];

test('the default model downloads, and finds facts that share no word with the question', async () => {
  const embedder = openEmbedder();
  await embedder.start({});
  expect(embedder.status()).toEqual({ state: 'ready', model: 'all-MiniLM-L6-v2' });
  const { recall, search } = await openRecall(FACTS, embedder);
  await recall.settled();

  expect((await search('which snacks are safe to bring?'))[0]).toBe(FACTS[0]);
  expect((await search('is anyone in at Christmas?'))[0]).toBe(FACTS[1]);
  expect((await search('slow delivery'))[0]).toBe(FACTS[2]);
  expect(await search('prove that pi is irrational')).toEqual([]);
  expect(await search('哪天发版')).toEqual(['周五不发版']);
});
