import { createEdits } from './edits/edits.ts';
import { createExtraction } from './extraction/extraction.ts';
import { createForgetFinder } from './forget/find/find.ts';
import { createGuards } from './guards/guards.ts';
import { createPromptMemory } from './recall/prompt-memory.ts';
import { createRecall } from './recall/recall.ts';
import { trackUseCounts } from './recall/use-counts.ts';
import { openDecisions } from './review/decisions.ts';
import { createReview } from './review/review.ts';
import { joinCollections, refreshAll } from './store/scopes.ts';
import type { Engine, EngineOptions } from './types.ts';

/** Reads nothing until it is asked. Closing it closes the collections, but not the embedder, which is shared. */
export function createEngine(options: EngineOptions): Engine {
  const { folder, collections, clock, embedder, forgetSecretFile, extraction: host } = options;
  const both = [collections.project, collections.personal];
  const listeners = new Set<() => void>();
  const notify = (): void => {
    for (const listener of [...listeners]) listener();
  };
  const unsubscribes = both.map((collection) => collection.subscribe(notify));

  const all = joinCollections(collections);
  const recall = createRecall({ collections: both, clock, embedder });
  const decisions = openDecisions(options);
  const useCounts = trackUseCounts(collections, clock);
  const extraction = createExtraction({
    collection: collections.project,
    personal: collections.personal,
    recall,
    clock,
    host,
    forgetSecretFile,
    onProposalsChange: notify,
    onRepeated: (memories) => useCounts.record(memories, 'repeated'),
  });
  const parts = { collections, recall, extraction, useCounts, decisions, clock };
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
    decisions,
    all,
    edits,
    review: createReview({ ...parts, all, edits, onChange: notify }),
    guards: createGuards(options, useCounts),
    refresh: () => refreshAll(collections),
    get: (ref) => collections[ref.scope].get(ref.id) ?? finder.offered(ref),
    problems: () => both.flatMap((collection) => collection.problems()),
    findToForget: finder.find,
    forChat: () => createPromptMemory({ collections: both, recall, decisions, onGiven: useCounts.record }),
    previewShare: async (refs) => (await import('./transfer/share.ts')).previewShare(engine, folder, refs),
    share: async (refs, base) => (await import('./transfer/share.ts')).share(engine, folder, refs, base),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    async close(timeoutMs) {
      try {
        await extraction.close(timeoutMs);
        await useCounts.flush();
        await recall.close();
      } finally {
        for (const unsubscribe of unsubscribes) unsubscribe();
        await Promise.all(both.map((collection) => collection.close()));
      }
    },
  };
  return engine;
}
