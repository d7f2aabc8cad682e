import { createEdits } from './edits/edits.ts';
import { createExtraction } from './extraction/extraction.ts';
import { createForgetFinder } from './forget/find/find.ts';
import { createGuards } from './guards/guards.ts';
import { trackLastGiven } from './recall/last-given.ts';
import { createOutdatedCheck } from './recall/outdated.ts';
import { createPromptMemory } from './recall/prompt-memory.ts';
import { createRecall } from './recall/recall.ts';
import { openDecisions } from './review/decisions.ts';
import { createReview } from './review/review.ts';
import { joinCollections, refreshAll } from './store/scopes.ts';
import type { Engine, EngineOptions } from './types.ts';

/** Reads nothing until it is asked. Closing it closes the collections, but not the embedder, which is shared. */
export function createEngine({
  folder,
  collections,
  clock,
  embedder,
  forgetSecretFile,
  extraction: host,
}: EngineOptions): Engine {
  const both = [collections.project, collections.personal];
  const listeners = new Set<() => void>();
  const notify = (): void => {
    for (const listener of [...listeners]) listener();
  };
  const unsubscribes = both.map((collection) => collection.subscribe(notify));

  const all = joinCollections(collections);
  const recall = createRecall({ collections: both, clock, embedder });
  const decisions = openDecisions(collections, createOutdatedCheck({ folder, clock }));
  const { outdated } = decisions;
  const lastGiven = trackLastGiven(collections, clock);
  const extraction = createExtraction({
    collection: collections.project,
    personal: collections.personal,
    recall,
    clock,
    host,
    forgetSecretFile,
    onProposalsChange: notify,
    onRepeated: (memories) => lastGiven.record(memories, 'repeated'),
  });
  const parts = { collections, recall, extraction, lastGiven, decisions, clock };
  const finder = createForgetFinder(collections, recall);
  const edits = createEdits({
    ...parts,
    onErased() {
      finder.withdrawOffers();
      // Forgetting an earlier text changes no memory, but is a change all the same.
      notify();
    },
  });

  const engine: Engine = {
    collections,
    recall,
    extraction,
    outdated,
    decisions,
    all,
    edits,
    review: createReview({ ...parts, all, edits, onChange: notify }),
    guards: createGuards({ folder, collections, lastGiven }),
    refresh: () => refreshAll(collections),
    get: (ref) => collections[ref.scope].get(ref.id) ?? finder.offered(ref),
    problems: () => both.flatMap((collection) => collection.problems()),
    findToForget: finder.find,
    forChat: () =>
      createPromptMemory({ collections: both, recall, outdated, decisions, onGiven: lastGiven.record }),
    previewShare: async (refs) => (await import('./transfer/share.ts')).previewShare(engine, folder, refs),
    share: async (refs, base) => (await import('./transfer/share.ts')).share(engine, folder, refs, base),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async close(timeoutMs) {
      try {
        await extraction.close(timeoutMs);
        await lastGiven.flush();
        await recall.close();
      } finally {
        for (const unsubscribe of unsubscribes) unsubscribe();
        await Promise.all(both.map((collection) => collection.close()));
      }
    },
  };
  return engine;
}
