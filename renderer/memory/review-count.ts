import type { MemoryOverview } from '../../shared/memory.ts';

export function reviewCount({
  proposals,
  conflicts,
  outdated,
  duplicates,
  problems,
  damagedGuards,
}: MemoryOverview): number {
  return [proposals, conflicts, outdated, duplicates, problems, damagedGuards].reduce(
    (sum, { length }) => sum + length,
    0,
  );
}
