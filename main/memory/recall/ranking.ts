import type { Memory } from '../../../shared/memory.ts';
import { byRecency } from './memory-text.ts';

export interface Hit {
  memory: Memory;
  score: number;
}

const IMPORTANCE_WEIGHT = 0.3;
const RECENCY_WEIGHT = 0.1;
const RECENCY_MS = 30 * 86_400_000;
/** Low enough that a project's memory wins a tie however much newer the personal one is. */
const PERSONAL_WEIGHT = 0.85;

/** No weight is higher, so a match that could not win even with it need not be weighed. */
export const MAX_WEIGHT = (1 + IMPORTANCE_WEIGHT / 2) * (1 + RECENCY_WEIGHT);

/** Decides between matches that are about as good. It is a factor, so a memory that does not match stays at zero. */
export function weightOf({ importance, scope }: Memory, ageMs: number): number {
  const recency = Math.exp(-Math.max(0, ageMs) / RECENCY_MS) || 0;
  const weight = (1 + IMPORTANCE_WEIGHT * (importance - 0.5)) * (1 + RECENCY_WEIGHT * recency);
  return scope === 'personal' ? weight * PERSONAL_WEIGHT : weight;
}

export function byScore(a: Hit, b: Hit): number {
  return b.score - a.score || byRecency(a.memory, b.memory);
}
