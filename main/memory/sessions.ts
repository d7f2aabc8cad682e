// Memory for a session of another agent, which keeps its own context. Each call comes from a new process,
// so this needs no engine, and the caller says what the session has been given.
import { type Memory, refKey } from '../../shared/memory.ts';
import { systemClock as clock } from '../platform/clock.ts';
import { trackLastGiven } from './recall/last-given.ts';
import { byRecency } from './recall/memory-text.ts';
import { createOutdatedCheck } from './recall/outdated.ts';
import { startAndEndOf } from './recall/query.ts';
import { createRecall } from './recall/recall.ts';
import { buildRecallBlock, recallLimit } from './recall/recall-block.ts';
import { buildStandingBlock } from './recall/standing-block.ts';
import { topItems } from './recall/top-items.ts';
import type { Warnings } from './recall/types.ts';
import { openDecisions } from './review/decisions.ts';
import { refreshAll } from './store/scopes.ts';
import type { ProjectMemory } from './types.ts';

export { withoutSecrets as withoutTurnSecrets } from './extraction/turn-secrets.ts';
export { HEARD_FOLDER } from './store/collection.ts';

interface Source extends Pick<ProjectMemory, 'collections'> {
  folder: string;
  window: number;
}

interface Block {
  text: string;
  memories: readonly Memory[];
}

async function give(
  { collections, folder }: Source,
  build: (all: Memory[], warnings: Warnings) => Promise<Block>,
): Promise<Block> {
  const decisions = openDecisions(collections, createOutdatedCheck({ folder, clock }));
  await Promise.all([refreshAll(collections), decisions.refresh()]);
  const block = await build([...collections.project.all(), ...collections.personal.all()], decisions);
  const lastGiven = trackLastGiven(collections, clock);
  lastGiven.record(block.memories);
  await lastGiven.flush();
  return block;
}

/** The standing block, with the memories that it holds in full. */
export function standingFor(source: Source): Promise<Block> {
  return give(source, async (all, { outdated, keptBoth }) => {
    const { text, full } = buildStandingBlock(all, { window: source.window, outdated, keptBoth });
    return { text, memories: full };
  });
}

/** What bears on a message, and what was saved since the session last looked, less what it `has`. */
export function recallFor(
  source: Source,
  message: string,
  session: { has(memory: Memory): boolean; lookedAt: string },
): Promise<Block> {
  const { collections, window } = source;
  return give(source, async (all, { outdated, keptBoth }) => {
    const limit = recallLimit(window);
    const recall = createRecall({ collections: Object.values(collections), clock });
    const found = await recall.search(message, limit).finally(recall.close);
    const saved = all.filter(({ updatedAt }) => updatedAt > session.lookedAt);
    const wanted = [...topItems(saved, Math.floor(limit / 2), byRecency), ...found].filter(
      (memory) => !session.has(memory),
    );
    const byKey = new Map(wanted.map((memory) => [refKey(memory), memory]));
    const focusOf = (): string => startAndEndOf(message);
    const { text, refs } = buildRecallBlock([...byKey.values()], { window, outdated, keptBoth, focusOf });
    return { text, memories: refs.flatMap((ref) => byKey.get(refKey(ref)) ?? []) };
  });
}
