import { MEMORY_SCOPES, type Memory, type MemoryRef, type MemoryScope } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { inSlices } from '../../platform/pacing.ts';
import { type Collections, tokenOf } from '../store/scopes.ts';
import { formatStateMap, readStateMap } from '../store/state-map.ts';

const FILE = 'last-given.json';
const FLUSH_DELAY_MS = 2_000;

/** When each memory last went to a model. It is kept beside the facts, since using one never rewrites it. */
export interface LastGiven {
  record(refs: readonly MemoryRef[]): void;
  read(): Promise<(memory: Memory) => string | undefined>;
  purge(memories: readonly Memory[]): Promise<void>;
  flush(): Promise<void>;
}

export function trackLastGiven(collections: Collections, clock: Clock): LastGiven {
  const pending: Record<MemoryScope, Map<string, string>> = { project: new Map(), personal: new Map() };
  const tokens = new WeakMap<Memory, string>();
  let timer: NodeJS.Timeout | undefined;
  let writing = Promise.resolve();

  async function timesIn(scope: MemoryScope): Promise<Map<string, string>> {
    const unsaved = [...pending[scope]];
    return new Map([...(await readStateMap(collections[scope].state, FILE)), ...unsaved]);
  }

  async function save(scope: MemoryScope, dropped: Memory[]): Promise<void> {
    if (pending[scope].size === 0 && dropped.length === 0) return;
    const times = await timesIn(scope);
    const changed = times.size > 0;
    for (const [token, at] of pending[scope]) if (times.get(token) === at) pending[scope].delete(token);
    if (!changed) return;
    await inSlices(dropped, (memory) => times.delete(tokenOf(memory)));
    await collections[scope].state.writeCache(FILE, formatStateMap(times));
  }

  function saveAll(dropped: readonly Memory[]): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    for (const scope of MEMORY_SCOPES) {
      const gone = dropped.filter((memory) => memory.scope === scope);
      // These times are a convenience and hold no text, so losing them must not fail a chat or a forget.
      writing = writing.then(() => save(scope, gone)).catch(() => undefined);
    }
    return writing;
  }

  return {
    record(refs) {
      const now = clock().toISOString();
      for (const ref of refs) pending[ref.scope].set(tokenOf(ref), now);
      timer ??= setTimeout(() => saveAll([]), FLUSH_DELAY_MS).unref();
    },
    async read() {
      await writing;
      const times = { project: await timesIn('project'), personal: await timesIn('personal') };
      return (memory) => {
        if (times[memory.scope].size === 0) return undefined;
        const token = tokens.get(memory) ?? tokenOf(memory);
        tokens.set(memory, token);
        return times[memory.scope].get(token);
      };
    },
    purge: saveAll,
    flush: () => saveAll([]),
  };
}
