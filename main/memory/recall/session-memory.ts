// Memory for a session of another agent, which keeps its own context. Each call comes from a new process,
// so this needs no engine, and the caller says what the session has been given.

import { type Memory, refKey } from '../../../shared/memory.ts';
import { openDecisions } from '../review/decisions.ts';
import { joinCollections, refreshAll } from '../store/scopes.ts';
import type { MemoryInFolder } from '../types.ts';
import { byRecency } from './memory-text.ts';
import { startAndEndOf } from './query.ts';
import { createRecall } from './recall.ts';
import { buildRecallBlock, recallLimit } from './recall-block.ts';
import { buildStandingBlock } from './standing-block.ts';
import { topItems } from './top-items.ts';
import type { GivenBlock, SessionMemory } from './types.ts';
import { trackUseCounts } from './use-counts.ts';

export async function openSessionMemory(source: MemoryInFolder, window: number): Promise<SessionMemory> {
  const { collections, clock } = source;
  const { refresh, outdated, keptBoth } = openDecisions(source);
  await Promise.all([refreshAll(collections), refresh()]);
  const all = joinCollections(collections)();

  async function give(text: string, memories: readonly Memory[]): Promise<GivenBlock> {
    const useCounts = trackUseCounts(collections, clock);
    useCounts.record(memories);
    await useCounts.flush();
    return { text, memories };
  }

  return {
    standing() {
      const { text, full } = buildStandingBlock(all, { window, outdated, keptBoth });
      return give(text, full);
    },

    async recall(message, { has, lookedAt }) {
      const limit = recallLimit(window);
      const recall = createRecall({ collections: Object.values(collections), clock, onlyFor: message });
      const found = await recall.search(message, limit).finally(recall.close);
      const saved = all.filter(({ updatedAt }) => updatedAt > lookedAt);
      const wanted = [...topItems(saved, Math.floor(limit / 2), byRecency), ...found];
      const byKey = new Map(wanted.filter((it) => !has(it)).map((memory) => [refKey(memory), memory]));
      const focusOf = (): string => startAndEndOf(message);
      const { text, refs } = buildRecallBlock([...byKey.values()], { window, outdated, keptBoth, focusOf });
      const given = refs.flatMap((ref) => byKey.get(refKey(ref)) ?? []);
      return give(text, given);
    },
  };
}
