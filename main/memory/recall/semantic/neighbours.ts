import type { Memory, MemoryScope } from '../../../../shared/memory.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { byScore, type Hit, weightOf } from '../ranking.ts';
import { TopItems } from '../top-items.ts';
import { shortlist } from './shortlist.ts';
import type { VectorIndex } from './vector-index.ts';
import { dot, type ModelProfile, pack } from './vectors.ts';

/** Both are about 0 for an unrelated memory and 1 for the same text, whatever the model. */
interface Closeness {
  similarity: number;
  /** Less for a memory that is close to everything in the store, and would otherwise answer every question. */
  relevance: number;
}

export interface Neighbours {
  nearest: Memory[];
  /** Undefined for a memory that has no vector yet, or that the model cannot read. */
  closenessOf(memory: Memory): Closeness | undefined;
}

/** How much of what all the memories have in common is taken out of the query. */
const COMMON_SHARE = 0.6;
const MIN_SHORTLIST = 500;
const SHORTLIST_SHARE = 0.05;

export async function findNeighbours(
  query: Float32Array,
  indexes: ReadonlyMap<MemoryScope, VectorIndex>,
  { unrelated }: ModelProfile,
  limit: number,
): Promise<Neighbours> {
  const all = [...indexes.values()];
  const count = all.reduce((total, { vectors }) => total + vectors.size, 0) || 1;
  const mean = query.map((_, i) => all.reduce((total, { sum }) => total + (sum[i] as number), 0) / count);
  const distinct = query.map((value, i) => value - COMMON_SHARE * (mean[i] as number));
  const takenFromTypical = COMMON_SHARE * dot(mean, pack(mean));

  const best = new TopItems(limit, byScore);
  for (const { readable } of all) {
    const size = Math.max(MIN_SHORTLIST, 2 * limit, SHORTLIST_SHARE * readable.vectors.length);
    await inSlices(shortlist(distinct, readable, size), (vector) =>
      best.offer({ memory: vector.memory, score: dot(distinct, vector) }),
    );
  }

  const scaled = (cosine: number): number => (cosine - unrelated) / (1 - unrelated);
  return {
    nearest: best.sorted().map(({ memory }) => memory),
    closenessOf(memory) {
      const vector = indexes.get(memory.scope)?.vectors.get(memory.id);
      if (vector?.memory !== memory || vector.values.length === 0) return undefined;
      return {
        similarity: scaled(dot(query, vector)),
        relevance: scaled(dot(distinct, vector) + takenFromTypical),
      };
    },
  };
}

/** What the best keyword match is worth, on the scale on which the same meaning is worth 1. */
const KEYWORD_WEIGHT = 0.3;
/** Something is always nearest. Below this, nearness alone does not bring a memory back. */
const MIN_SIMILARITY = 0.2;

/** One ranking of both kinds of match, best first. `matched` is sorted, and its scores are already weighted. */
export function fuse(matched: Hit[], { nearest, closenessOf }: Neighbours, now: number): Hit[] {
  const bestMatch = matched[0]?.score ?? 1;
  const shares = new Map(matched.map(({ memory, score }) => [memory, score / bestMatch]));
  const similar = nearest.filter((memory) => (closenessOf(memory)?.similarity ?? 0) >= MIN_SIMILARITY);
  const bestRelevance = Math.max(0, (nearest[0] && closenessOf(nearest[0])?.relevance) ?? 0);

  return [...new Set([...shares.keys(), ...similar])]
    .map((memory) => {
      const share = shares.get(memory) ?? 0;
      // Without a vector, a memory is taken to do as well by meaning as it does by keyword.
      const relevance = closenessOf(memory)?.relevance ?? share * bestRelevance;
      const weight = weightOf(memory, now - Date.parse(memory.updatedAt));
      return { memory, score: Math.max(0, relevance) * weight + KEYWORD_WEIGHT * share };
    })
    .sort(byScore);
}
