import { byScore, type Hit, weightOf } from '../ranking.ts';
import type { Neighbours } from './neighbours.ts';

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
