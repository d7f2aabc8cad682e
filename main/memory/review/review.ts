import { existsSync } from 'node:fs';
import { TacitError } from '../../../shared/errors.ts';
import {
  type HistoryEntry,
  MEMORY_SCOPES,
  type Memory,
  type MemoryChange,
  type MemoryOverview,
  type MemoryRef,
  type MemoryRow,
  type Proposal,
  refKey,
} from '../../../shared/memory.ts';
import { inSlices } from '../../platform/pacing.ts';
import { createQueue } from '../../platform/queue.ts';
import type { Extraction } from '../extraction/types.ts';
import { decideOnGuard, guardProposals, isGuardProposal } from '../guards/proposals.ts';
import { buildStandingBlock } from '../recall/standing-block.ts';
import type { Recall, StandingBlock } from '../recall/types.ts';
import type { UseCounts } from '../recall/use-counts.ts';
import { type Collections, refreshAll, requireMemory } from '../store/scopes.ts';
import { linkFile } from '../sync/places.ts';
import type { Edits, Review, RowQuery } from '../types.ts';
import type { Decisions } from './decisions.ts';
import { findPairs, type Pairs } from './pairs.ts';
import { followReceipts } from './receipts.ts';
import { searchMemories, sortMemories } from './rows.ts';

/** More than anyone reviews at one sitting. The next ones appear as these are dealt with. */
const REVIEW_LIMIT = 100;
const HISTORY_LIMIT = 500;

interface ReviewParts {
  collections: Collections;
  all(): readonly Memory[];
  recall: Recall;
  extraction: Extraction;
  edits: Edits;
  decisions: Decisions;
  onChange(): void;
  useCounts: UseCounts;
}

export function createReview(parts: ReviewParts): Review {
  const { collections, all, recall, extraction, decisions, useCounts, onChange } = parts;
  const { outdated, keptBoth } = decisions;
  // Keyed weakly by the array of all memories, so that no forgotten text is kept here once that array is replaced.
  const foundPairs = new WeakMap<readonly Memory[], Pairs>();
  const listings = new WeakMap<readonly Memory[], { key: string; memories: Memory[] }>();
  const inTurn = createQueue();
  const receipts = followReceipts(parts);

  /** One search at a time, so that those who wait behind it share the next result. */
  function undecidedPairs(): Promise<Pairs> {
    return inTurn(async () => {
      const memories = all();
      const pairs = foundPairs.get(memories) ?? (await findPairs(memories));
      foundPairs.set(memories, pairs);
      const split: [Memory, Memory][] = [];
      for (const store of Object.values(collections).filter(({ dir }) => dir && existsSync(linkFile(dir))))
        split.push(...(await (await import('../sync/link.ts')).syncConflicts(store)));
      const splitKeys = new Set(split.flat().map(refKey));
      const others = (found: [Memory, Memory][]): [Memory, Memory][] =>
        found.filter((pair) => !pair.every((memory) => splitKeys.has(refKey(memory))));
      const undecided = (found: [Memory, Memory][]): [Memory, Memory][] =>
        found
          .filter((pair) => pair.every(({ scope, id }) => collections[scope].get(id)) && !keptBoth(...pair))
          .slice(0, REVIEW_LIMIT);
      return {
        conflicts: undecided([...split, ...others(pairs.conflicts)]),
        duplicates: undecided(others(pairs.duplicates)),
      };
    });
  }

  async function keep(seen: Parameters<Review['keep']>[0]): Promise<void> {
    await refreshAll(collections);
    const [one, other] = seen.map(({ scope, id, version }) => {
      const memory = requireMemory(collections[scope], id);
      if (memory.version === version) return memory;
      throw new TacitError('conflict', 'That memory was changed a moment ago. Look at it again.');
    });
    if (one) await (other ? decisions.keepBoth(one, other) : decisions.confirm(one));
    onChange();
  }

  async function snapshot(window: number) {
    await Promise.all([refreshAll(collections), decisions.refresh()]);
    const useOf = await useCounts.read();
    const lastGivenAt = (memory: Memory): string | undefined => useOf(memory).lastGivenAt;
    const memories = all();
    const block = buildStandingBlock(memories, { window, outdated, keptBoth });
    const placementOf = placementsIn(block);
    const rowOf = (memory: Memory): MemoryRow => ({
      ...memory,
      ...useOf(memory),
      outdated: outdated(memory),
      placement: placementOf(memory),
    });
    return { memories, block, placementOf, lastGivenAt, rowOf };
  }

  async function proposals(): Promise<Proposal[]> {
    await refreshAll(collections);
    return [...guardProposals(all()), ...(await extraction.proposals())];
  }

  async function decide(key: string, accept: boolean): Promise<MemoryChange[]> {
    if (!isGuardProposal(key)) return receipts.decide(key, accept);
    await refreshAll(collections);
    return decideOnGuard({ memories: all(), edits: parts.edits }, key, accept);
  }

  async function overview(window: number): Promise<MemoryOverview> {
    const { memories, block, rowOf } = await snapshot(window);
    const flagged: MemoryRow[] = [];
    await inSlices(memories, (memory) => {
      if (flagged.length < REVIEW_LIMIT && outdated(memory)) flagged.push(rowOf(memory));
    });
    const pairs = await undecidedPairs();
    return {
      dir: collections.project.dir,
      counts: { project: collections.project.all().length, personal: collections.personal.all().length },
      proposals: await proposals(),
      damagedGuards: memories.filter(({ guardFault }) => guardFault).slice(0, REVIEW_LIMIT),
      outdated: flagged,
      ...pairs,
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

  return { overview, rows, history, keep, proposals, decide, describe: receipts.describe };
}

function placementsIn(block: StandingBlock): (memory: Memory) => MemoryRow['placement'] {
  const placements = new Map<string, MemoryRow['placement']>();
  for (const memory of block.lines) placements.set(refKey(memory), 'line');
  for (const memory of block.full) placements.set(refKey(memory), 'full');
  return (memory) => placements.get(refKey(memory)) ?? 'recall';
}
