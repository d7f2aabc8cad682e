import type { Memory } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Collection } from '../store/collection.ts';
import { overlap, RESEMBLING_OVERLAP, topicWords } from './duplicates.ts';
import { followByKeyword } from './keyword/live-index.ts';
import { searchableText } from './memory-text.ts';
import { holdsAllOf } from './phrase.ts';
import { isSmallTalk, queryWords } from './query.ts';
import { byScore, type Hit } from './ranking.ts';
import { inSlices } from './slices.ts';
import type { Embedder, Recall } from './types.ts';

export interface RecallOptions {
  collections: readonly Collection[];
  clock: Clock;
  embedder?: Embedder;
}

const RESEMBLING_CANDIDATES = 20;
const MAX_RESEMBLING = 5;

export function createRecall({ collections, clock }: RecallOptions): Recall {
  const keywords = followByKeyword(collections);

  async function byKeyword(query: string, limit: number): Promise<Hit[]> {
    return (await keywords.current()).search(queryWords(query), limit, clock().getTime());
  }

  return {
    async search(query, limit) {
      if (limit < 1 || isSmallTalk(query)) return [];
      return (await byKeyword(query, limit)).map(({ memory, score }) => ({ ...memory, score }));
    },

    async matchingAll(phrase) {
      const holdsAll = holdsAllOf(phrase);
      if (!holdsAll) return [];
      const matches: Memory[] = [];
      await inSlices(await byKeyword(phrase, Number.POSITIVE_INFINITY), ({ memory }) => {
        if (holdsAll(searchableText(memory))) matches.push(memory);
      });
      return matches;
    },

    async resembling(content) {
      const words = topicWords(content);
      return (await byKeyword(content, RESEMBLING_CANDIDATES))
        .map(({ memory }) => ({ memory, score: overlap(words, topicWords(memory.content)) }))
        .filter(({ score }) => score >= RESEMBLING_OVERLAP)
        .sort(byScore)
        .slice(0, MAX_RESEMBLING)
        .map(({ memory }) => memory);
    },

    async settled() {
      await keywords.current();
    },

    async purge() {},

    async close() {
      keywords.close();
    },
  };
}
