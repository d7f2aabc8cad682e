import { createRecall } from '../recall/recall.ts';
import { startEmbedder } from '../recall/semantic/embedder.ts';
import { refreshAll } from '../store/scopes.ts';
import type { MemoryInFolder, SearchOptions } from '../types.ts';
import { scoredCopyOf } from './copy.ts';
import type { ScoredMemory } from './types.ts';

/** One search for a process that then ends. It loads nothing that saves, forgets or extracts. */
export async function searchOnce(
  { collections, clock }: MemoryInFolder,
  query: string,
  { limit, semantic, onSemanticStatus, onProgress }: SearchOptions,
): Promise<ScoredMemory[]> {
  const embedder = semantic ? await startEmbedder(onSemanticStatus) : undefined;
  const recall = createRecall({ collections: Object.values(collections), clock, embedder, onlyFor: query });
  try {
    await refreshAll(collections);
    await recall.settled(onProgress);
    return (await recall.search(query, limit)).map(scoredCopyOf);
  } finally {
    await recall.close().finally(() => embedder?.stop());
  }
}
