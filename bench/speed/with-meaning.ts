import { homedir } from 'node:os';
import { createRecall } from '../../main/memory/recall/recall.ts';
import { createEmbedder, modelCacheDir } from '../../main/memory/recall/semantic/embedder.ts';
import type { Embedder } from '../../main/memory/recall/types.ts';
import { openFileCollection } from '../../main/memory/store/file-collection.ts';
import { systemClock as clock } from '../../main/platform/clock.ts';
import { MESSAGES } from './corpus.ts';
import { longestStall, median, timed, timeEach } from './timing.ts';

const REALLY_EMBEDDED = 100;

/**
 * Queries go through the real model. Only the first facts do, and the rest reuse their vectors: embedding
 * 10,000 takes minutes, and a search costs the same whatever the numbers in a vector are.
 */
export async function measureMeaning(dir: string): Promise<Record<string, number>> {
  const model = createEmbedder({ cacheDir: modelCacheDir(process.env, homedir()) });
  await model.start({});
  const status = model.status();
  if (status.state === 'failed') {
    console.error(status.reason);
    return {};
  }
  const vectors: Float32Array[] = [];
  const embedTimes: number[] = [];
  let reused = 0;
  const embedder: Embedder = {
    ...model,
    async embed(texts, purpose) {
      if (purpose === 'query' || texts.length > 1) return model.embed(texts, purpose);
      if (vectors.length < REALLY_EMBEDDED) {
        embedTimes.push(await timed(async () => vectors.push(...(await model.embed(texts, purpose)))));
      }
      // The model answers from another thread, so the event loop gets its turn between two facts.
      await new Promise(setImmediate);
      return [vectors[reused++ % vectors.length] as Float32Array];
    },
  };

  const collection = openFileCollection({ dir, scope: 'project', clock, watch: true });
  const recall = createRecall({ collections: [collection], clock, embedder });
  const stall = await longestStall(() => collection.refresh().then(() => recall.settled()));
  const search = (message: string): Promise<unknown> =>
    collection.refresh().then(() => recall.search(message, 5));
  await timeEach(MESSAGES.slice(0, 20), search);
  const searchMs = median(await timeEach(MESSAGES, search));
  await recall.close();
  await Promise.all([collection.close(), model.stop()]);
  return { searchWithMeaning: searchMs, embedOneFact: median(embedTimes), stallWithMeaning: stall };
}
