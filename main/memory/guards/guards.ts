import { type GuardedMemory, isLive } from '../../../shared/guard.ts';
import type { MemoryRef } from '../../../shared/memory.ts';
import type { LastGiven } from '../recall/last-given.ts';
import { type Collections, joinCollections, refreshAll } from '../store/scopes.ts';
import { checkedGuard } from './fields.ts';
import { stopping, stops } from './match.ts';
import { reasonsOf } from './refusal.ts';
import type { Guards } from './types.ts';

interface GuardParts {
  folder: string;
  collections: Collections;
  lastGiven: LastGiven;
}

export function createGuards({ folder, collections, lastGiven }: GuardParts): Guards {
  const all = joinCollections(collections);

  function guarded({ scope, id }: MemoryRef): GuardedMemory[] {
    const memory = collections[scope].get(id);
    return memory?.guard ? [{ ...memory, guard: memory.guard }] : [];
  }

  return {
    async stopping(calls) {
      await refreshAll(collections);
      const live = all().filter(isLive);
      const found: GuardedMemory[] = [];
      for (const call of live.length > 0 ? calls : []) found.push(...(await stopping(live, call, folder)));
      return [...new Set(found)];
    },
    noteCaught(refs) {
      lastGiven.record(refs, 'caught');
      return lastGiven.flush();
    },
    reasonsOf: (refs) => reasonsOf(refs.flatMap(guarded)),
    wouldStop: async (rule, call) => stops(checkedGuard(rule), call, folder),
    suggest: async (rule, corrected) => (await import('./suggest.ts')).suggestGuard(rule, corrected, folder),
  };
}
