// Memory for a session of another agent, which keeps its own context. Each call comes from a new process,
// so this needs no engine, and the caller says what the session has been given.
import { type Memory, refKey } from '../../../shared/memory.ts';
import { openDecisions } from '../review/decisions.ts';
import { joinCollections, refreshAll } from '../store/scopes.ts';
import type { EngineOptions } from '../types.ts';
import { trackLastGiven } from './last-given.ts';
import { byRecency } from './memory-text.ts';
import { createOutdatedCheck } from './outdated.ts';
import { startAndEndOf } from './query.ts';
import { createRecall } from './recall.ts';
import { buildRecallBlock, recallLimit } from './recall-block.ts';
import { buildStandingBlock } from './standing-block.ts';
import { topItems } from './top-items.ts';
import type { GivenBlock, SessionMemory } from './types.ts';

export async function openSessionMemory(
  { folder, collections, clock }: Pick<EngineOptions, 'folder' | 'collections' | 'clock'>,
  window: number,
): Promise<SessionMemory> {
  const { refresh, outdated, keptBoth } = openDecisions(collections, createOutdatedCheck({ folder, clock }));
  await Promise.all([refreshAll(collections), refresh()]);
  const all = joinCollections(collections)();

  async function give(text: string, memories: readonly Memory[]): Promise<GivenBlock> {
    const lastGiven = trackLastGiven(collections, clock);
    lastGiven.record(memories);
    await lastGiven.flush();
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
      const wanted = [...topItems(saved, Math.floor(limit / 2), byRecency), ...found].filter(
        (it) => !has(it),
      );
      const byKey = new Map(wanted.map((memory) => [refKey(memory), memory]));
      const focusOf = (): string => startAndEndOf(message);
      const { text, refs } = buildRecallBlock([...byKey.values()], { window, outdated, keptBoth, focusOf });
      const given = refs.flatMap((ref) => byKey.get(refKey(ref)) ?? []);
      return give(text, given);
    },
  };
}
