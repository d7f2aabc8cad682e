import { describeRule, type GuardedMemory, isLive } from '../../../shared/guard.ts';
import type { MemoryRef } from '../../../shared/memory.ts';
import { oneLine } from '../../platform/command-text.ts';
import { trackUseCounts } from '../recall/use-counts.ts';
import { withoutSecrets } from '../recall/without-secrets.ts';
import { joinCollections, refreshAll } from '../store/scopes.ts';
import type { MemoryInFolder } from '../types.ts';
import { checkedGuard } from './fields.ts';
import { stopping, stops } from './match.ts';
import type { Guards } from './types.ts';

export function createGuards(
  source: MemoryInFolder,
  useCounts = trackUseCounts(source.collections, source.clock),
): Guards {
  const { folder, collections } = source;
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
      useCounts.record(refs, 'caught');
      return useCounts.flush();
    },
    reasonsOf: (refs) => reasonsOf(refs.flatMap(guarded)),
    wouldStop: async (rule, call) => stops(checkedGuard(rule), call, folder),
    suggest: async (rule, corrected) => (await import('./suggest.ts')).suggestGuard(rule, corrected, folder),
  };
}

const MAX_NAMED = 3;
const MAX_WORDS_LENGTH = 600;

/** What a model is told of the memories that stopped its call: what the guard stops, and why, as the user put it. */
function reasonsOf(memories: readonly GuardedMemory[]): string {
  return memories
    .slice(0, MAX_NAMED)
    .map(withoutSecrets)
    .map(({ guard, content, quote = content }) => {
      const [rule, said] = [oneLine(content, MAX_WORDS_LENGTH), oneLine(quote, MAX_WORDS_LENGTH)];
      const saved = said.toLowerCase().includes(rule.toLowerCase()) ? '' : ` It is saved as: “${rule}”`;
      return `The guard stops ${describeRule(guard)}. The user's words: “${said}”${saved}`;
    })
    .join('\n');
}
