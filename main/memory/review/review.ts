import {
  type HistoryEntry,
  MEMORY_SCOPES,
  type Memory,
  type MemoryOverview,
  type MemoryRef,
  type MemoryRow,
  refKey,
} from '../../../shared/memory.ts';
import { createQueue } from '../../platform/queue.ts';
import type { Extraction } from '../extraction/types.ts';
import { findDuplicates } from '../recall/duplicates.ts';
import type { LastGiven } from '../recall/last-given.ts';
import { buildStandingBlock } from '../recall/standing-block.ts';
import type { OutdatedCheck, Recall, StandingBlock } from '../recall/types.ts';
import { inSlices } from '../store/pacing.ts';
import { type Collections, refreshAll } from '../store/scopes.ts';
import type { Review, RowQuery } from '../types.ts';
import { searchMemories, sortMemories } from './rows.ts';

/** More than anyone reviews at one sitting. The next ones appear as these are dealt with. */
const REVIEW_LIMIT = 100;
const HISTORY_LIMIT = 500;

interface ReviewParts {
  collections: Collections;
  all(): readonly Memory[];
  recall: Recall;
  extraction: Extraction;
  outdated: OutdatedCheck;
  lastGiven: LastGiven;
}

export function createReview({
  collections,
  all,
  recall,
  extraction,
  outdated,
  lastGiven,
}: ReviewParts): Review {
  // Keyed weakly by the array of all memories, so that no forgotten text is kept here once that array is replaced.
  const duplicates = new WeakMap<readonly Memory[], [Memory, Memory][]>();
  const listings = new WeakMap<readonly Memory[], { key: string; memories: Memory[] }>();
  const inTurn = createQueue();

  /** One search at a time, so that those who wait behind it share the next result. */
  function currentDuplicates(): Promise<[Memory, Memory][]> {
    return inTurn(async () => {
      const memories = all();
      const pairs = duplicates.get(memories) ?? (await findDuplicates(memories, REVIEW_LIMIT));
      duplicates.set(memories, pairs);
      return pairs.filter((pair) => pair.every(({ scope, id }) => collections[scope].get(id)));
    });
  }

  async function snapshot(window: number) {
    await refreshAll(collections);
    const lastGivenAt = await lastGiven.read();
    const memories = all();
    const block = buildStandingBlock(memories, { window, outdated });
    const placementOf = placementsIn(block);
    const rowOf = (memory: Memory): MemoryRow => ({
      ...memory,
      lastGivenAt: lastGivenAt(memory),
      outdated: outdated(memory),
      placement: placementOf(memory),
    });
    return { memories, block, placementOf, lastGivenAt, rowOf };
  }

  async function overview(window: number): Promise<MemoryOverview> {
    const { memories, block, rowOf } = await snapshot(window);
    const flagged: MemoryRow[] = [];
    await inSlices(memories, (memory) => {
      if (flagged.length < REVIEW_LIMIT && outdated(memory)) flagged.push(rowOf(memory));
    });
    const pairs = await currentDuplicates();
    return {
      dir: collections.project.dir,
      counts: { project: collections.project.all().length, personal: collections.personal.all().length },
      proposals: await extraction.proposals(),
      outdated: flagged,
      duplicates: pairs,
      problems: MEMORY_SCOPES.flatMap((scope) => collections[scope].problems().slice(0, REVIEW_LIMIT)),
      prompt: { text: block.text, tokens: block.tokens, budget: block.budget, leftOut: block.leftOut },
    };
  }

  async function rows(wanted: RowQuery, window: number): Promise<{ rows: MemoryRow[]; total: number }> {
    const { memories, placementOf, lastGivenAt, rowOf } = await snapshot(window);
    const query = wanted.query.trim();
    const key = `${wanted.sort} ${query}`;
    let listing = listings.get(memories);
    // Later pages keep the order of the first, though a chat has been given memories in between.
    if (listing?.key !== key || wanted.offset === 0) {
      const ordered = query
        ? searchMemories(memories, query, recall)
        : sortMemories(memories, wanted.sort, lastGivenAt);
      listing = { key, memories: await ordered };
      listings.set(memories, listing);
    }
    const matching = listing.memories.filter(
      (memory) =>
        (!wanted.type || memory.type === wanted.type) &&
        (!wanted.scope || memory.scope === wanted.scope) &&
        (!wanted.placement || placementOf(memory) === wanted.placement),
    );
    const page = matching.slice(wanted.offset, wanted.offset + wanted.limit);
    return { rows: page.map(rowOf), total: matching.length };
  }

  async function history(ref?: MemoryRef): Promise<HistoryEntry[]> {
    await refreshAll(collections);
    if (ref) return (await collections[ref.scope].history(ref.id)).slice(0, HISTORY_LIMIT);
    const entries = await Promise.all(MEMORY_SCOPES.map((scope) => collections[scope].history()));
    return entries
      .flatMap((ofScope) => ofScope.slice(0, HISTORY_LIMIT))
      .sort((a, b) => Date.parse(b.at) - Date.parse(a.at))
      .slice(0, HISTORY_LIMIT);
  }

  return { overview, rows, history };
}

function placementsIn(block: StandingBlock): (memory: Memory) => MemoryRow['placement'] {
  const placements = new Map<string, MemoryRow['placement']>();
  for (const memory of block.lines) placements.set(refKey(memory), 'line');
  for (const memory of block.full) placements.set(refKey(memory), 'full');
  return (memory) => placements.get(refKey(memory)) ?? 'recall';
}
