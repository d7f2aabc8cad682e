import {
  MEMORY_SCOPES,
  type Memory,
  type MemoryCounts,
  type MemoryRef,
  type MemoryScope,
} from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { oncePer } from '../../platform/on-first-use.ts';
import { inSlices } from '../../platform/pacing.ts';
import { type Collections, tokenOf } from '../store/scopes.ts';
import { formatStateMap, readStateMap } from '../store/state-map.ts';

const FILE = 'last-given.json';
const FLUSH_DELAY_MS = 2_000;
const tokenOnce = oncePer(tokenOf);

interface Use {
  lastGivenAt?: string;
  counts: MemoryCounts;
}

/**
 * How often each memory was given to a model, caught a call or had to be said again, and when it was last given.
 * They are kept beside the facts, so that using one never rewrites its file.
 */
export interface UseCounts {
  record(refs: readonly MemoryRef[], what?: keyof MemoryCounts): void;
  read(): Promise<(memory: Memory) => Use>;
  purge(memories: readonly Memory[]): Promise<void>;
  flush(): Promise<void>;
}

export function trackUseCounts(collections: Collections, clock: Clock): UseCounts {
  const unsaved: { ref: MemoryRef; what: keyof MemoryCounts; at: string }[] = [];
  let timer: NodeJS.Timeout | undefined;
  let writing = Promise.resolve();

  const usesIn = (scope: MemoryScope): Promise<Map<string, string>> =>
    readStateMap(collections[scope].state, FILE);

  async function save(scope: MemoryScope, events: typeof unsaved, dropped: Memory[]): Promise<void> {
    if (events.length === 0 && dropped.length === 0) return;
    const uses = await usesIn(scope);
    await inSlices(events, ({ ref, what, at }) => {
      const token = tokenOf(ref);
      const { lastGivenAt = '', counts } = parseUse(uses.get(token));
      counts[what]++;
      const time = what === 'given' ? at : lastGivenAt;
      uses.set(token, `${time} ${counts.given} ${counts.caught} ${counts.repeated}`);
    });
    if (uses.size === 0) return;
    await inSlices(dropped, (memory) => uses.delete(tokenOf(memory)));
    await collections[scope].state.writeCache(FILE, formatStateMap(uses));
  }

  function saveAll(dropped: readonly Memory[]): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    const events = unsaved.splice(0);
    for (const scope of MEMORY_SCOPES) {
      const own = events.filter(({ ref }) => ref.scope === scope);
      const gone = dropped.filter((memory) => memory.scope === scope);
      // These figures are a convenience and hold no text, so losing them must not fail a chat or a forget.
      writing = writing.then(() => save(scope, own, gone)).catch(() => undefined);
    }
    return writing;
  }

  return {
    record(refs, what = 'given') {
      const at = clock().toISOString();
      for (const ref of refs) unsaved.push({ ref, what, at });
      timer ??= setTimeout(() => saveAll([]), FLUSH_DELAY_MS).unref();
    },
    async read() {
      await saveAll([]);
      const uses = { project: await usesIn('project'), personal: await usesIn('personal') };
      return (memory) =>
        parseUse(uses[memory.scope].size > 0 ? uses[memory.scope].get(tokenOnce(memory)) : '');
    },
    purge: saveAll,
    flush: () => saveAll([]),
  };
}

/** A time and three counts, with spaces between. The first release stored only the time. */
function parseUse(stored = ''): Use {
  const [at, ...numbers] = stored.split(' ');
  const [given = at ? 1 : 0, caught = 0, repeated = 0] = numbers.map((number) => Number(number) || 0);
  return { lastGivenAt: at || undefined, counts: { given, caught, repeated } };
}
