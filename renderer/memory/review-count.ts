import type { MemoryOverview } from '../../shared/memory.ts';

export function reviewCount(overview: MemoryOverview): number {
  const { proposals, conflicts, outdated, duplicates, problems, damagedGuards } = overview;
  return [proposals, conflicts, outdated, duplicates, problems, damagedGuards].flat().length;
}
