import type { Memory } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { inSlices } from '../../platform/pacing.ts';
import type { Collection } from '../store/collection.ts';
import { overlap, topicWords } from '../text/key-words.ts';
import { holdsAllOf } from '../text/whole-words.ts';
import { maintainKeywordIndex } from './keyword/live-index.ts';
import { searchableText } from './memory-text.ts';
import { isSmallTalk, parseQuery, startAndEndOf } from './query.ts';
import { byScore, type Hit } from './ranking.ts';
import { maintainVectors } from './semantic/meaning.ts';
import { fuse } from './semantic/neighbours.ts';
import type { Embedder, Recall } from './types.ts';

interface RecallOptions {
  collections: readonly Collection[];
  clock: Clock;
  embedder?: Embedder;
  /** The one query that will be searched for. The results are the same, and the index is quicker to build. */
  onlyFor?: string;
}

/** How many that each ranking puts forward before the two are fused. */
const FUSED_CANDIDATES = 50;
const MAX_RESEMBLING = 5;
/** Half the words in common: "We deploy from staging" and "We deploy from release now". */
const RESEMBLING_OVERLAP = 0.5;
const RESEMBLING_MEANING = 0.75;

export function createRecall({ collections, clock, embedder, onlyFor }: RecallOptions): Recall {
  const keywords = maintainKeywordIndex(collections, onlyFor === undefined ? undefined : parseQuery(onlyFor));
  const meaning = maintainVectors(collections, embedder);

  async function byKeyword(query: string, limit: number): Promise<Hit[]> {
    return (await keywords.current()).search(parseQuery(query), limit, clock().getTime());
  }

  /** A memory can be edited or forgotten while a search waits for the model. */
  function isCurrent({ memory }: Hit): boolean {
    return collections.some((it) => it.scope === memory.scope && it.get(memory.id) === memory);
  }

  return {
    async search(query, limit) {
      if (!(limit >= 1) || isSmallTalk(query)) return [];
      const candidates = meaning.isReady() ? Math.max(limit, FUSED_CANDIDATES) : limit;
      const [near, matched] = await Promise.all([
        meaning.near(startAndEndOf(query), 'query', candidates),
        byKeyword(query, candidates),
      ]);
      return (near ? fuse(matched, near, clock().getTime()) : matched)
        .filter(isCurrent)
        .slice(0, limit)
        .map(({ memory, score }) => ({ ...memory, score }));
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
      const near = await meaning.near(startAndEndOf(content), 'memory', MAX_RESEMBLING);
      const matched = (await byKeyword(content, FUSED_CANDIDATES)).map(({ memory }) => memory);
      return [...new Set([...matched, ...(near?.nearest ?? [])])]
        .map((memory) => {
          const byWords = overlap(words, topicWords(memory.content)) / RESEMBLING_OVERLAP;
          const byMeaning = (near?.closenessOf(memory)?.similarity ?? 0) / RESEMBLING_MEANING;
          return { memory, score: Math.max(byWords, byMeaning) };
        })
        .filter((hit) => hit.score >= 1 && isCurrent(hit))
        .sort(byScore)
        .slice(0, MAX_RESEMBLING)
        .map(({ memory }) => memory);
    },

    async settled(onProgress) {
      await Promise.all([keywords.current(), meaning.settled(onProgress)]);
    },

    purge: meaning.purge,

    close() {
      keywords.close();
      return meaning.close();
    },
  };
}
