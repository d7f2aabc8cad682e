// `npm run bench:recall -- [--keyword] [--model <folder>] [data files…]`: how often recall finds the right fact.
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { createRecall } from '../main/memory/recall/recall.ts';
import { createEmbedder, modelCacheDir } from '../main/memory/recall/semantic/embedder.ts';
import type { Embedder } from '../main/memory/recall/types.ts';
import { openBackendCollection } from '../main/memory/store/backend-collection.ts';
import { InMemoryStore } from '../main/memory/store/in-memory-store.ts';
import { decodeText } from '../main/platform/text.ts';
import { messageOf } from '../shared/errors.ts';
import { createMiniSearch } from './speed/minisearch.ts';

const setSchema = z.object({
  facts: z.array(z.object({ id: z.string(), text: z.string() })),
  queries: z.array(z.object({ text: z.string(), relevant: z.array(z.string()) })).min(1),
});
type RecallSet = z.infer<typeof setSchema>;

/** For each query of a set, the texts of the facts that were found, best first. */
type Ranker = (set: RecallSet) => Promise<string[][]>;

const OWN_DATA = ['recall-coding', 'recall-coding-tuning', 'recall-chinese'];
const DEPTHS = [5, 10];

function readSets(file: string): RecallSet[] {
  try {
    const json = JSON.parse(decodeText(readFileSync(resolve(process.env.INIT_CWD ?? '', file)))?.text ?? '');
    return z.object({ sets: z.array(setSchema).min(1) }).parse(json).sets;
  } catch (error) {
    const reason = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new Error(`${file} is not a recall data file: ${reason}`);
  }
}

const miniSearch: Ranker = async ({ facts, queries }) => {
  const index = createMiniSearch();
  index.addAll(facts.map(({ text }, id) => ({ id, text })));
  return queries.map((query) => index.search(query.text).map(({ id }) => facts[id]?.text ?? ''));
};

function tacit(embedder?: Embedder): Ranker {
  return async ({ facts, queries }) => {
    // One time for all facts, so that the order in the file cannot help through recency.
    const now = new Date();
    const clock = (): Date => now;
    const collection = openBackendCollection({ store: new InMemoryStore(), scope: 'project', clock });
    await collection.write(async (writer) => {
      for (const { text } of facts) await writer.add({ content: text, type: 'project', source: 'user' });
    });
    const recall = createRecall({ collections: [collection], clock, embedder });
    await recall.settled();
    const rankings: string[][] = [];
    for (const { text } of queries) {
      rankings.push((await recall.search(text, Math.max(...DEPTHS))).map(({ content }) => content));
    }
    await recall.close();
    return rankings;
  };
}

async function score(sets: RecallSet[], rank: Ranker): Promise<string> {
  const places: number[] = [];
  for (const set of sets) {
    const rankings = await rank(set);
    for (const [i, { relevant }] of set.queries.entries()) {
      const wanted = set.facts.filter(({ id }) => relevant.includes(id)).map(({ text }) => text.trim());
      places.push(rankings[i]?.findIndex((text) => wanted.includes(text.trim())) ?? -1);
    }
  }
  const hitRate = (depth: number): number =>
    places.filter((at) => at >= 0 && at < depth).length / places.length;
  return DEPTHS.map((depth) => hitRate(depth).toFixed(3)).join(' / ');
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { keyword: { type: 'boolean' }, model: { type: 'string' } },
  });
  const own = OWN_DATA.map((name) => join(import.meta.dirname, 'fixtures', `${name}.json`));
  const data = (positionals.length > 0 ? positionals : own).map((file) => ({ file, sets: readSets(file) }));
  const rankers: Record<string, Ranker> = { MiniSearch: miniSearch, 'Tacit, by keyword': tacit() };
  if (!values.keyword) {
    const embedder = createEmbedder({ cacheDir: modelCacheDir(process.env, homedir()) });
    await embedder.start({ folder: values.model });
    const status = embedder.status();
    if (status.state === 'failed') throw new Error(status.reason);
    rankers['Tacit, with meaning'] = tacit(embedder);
  }

  console.log(`| hit@${DEPTHS.join(' / hit@')} | Queries | ${Object.keys(rankers).join(' | ')} |`);
  console.log(`|---|---|${'---|'.repeat(Object.keys(rankers).length)}`);
  for (const { file, sets } of data) {
    const cells = [basename(file, '.json'), sets.flatMap(({ queries }) => queries).length];
    for (const rank of Object.values(rankers)) cells.push(await score(sets, rank));
    console.log(`| ${cells.join(' | ')} |`);
  }
}

await main().catch((error) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
