import {
  MEMORY_SCOPES,
  type Memory,
  type MemoryCounts,
  type MemoryRef,
  type MemoryScope,
} from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { inSlices } from '../../platform/pacing.ts';
import { type Collections, tokenOf } from '../store/scopes.ts';
import { formatStateMap, readStateMap } from '../store/state-map.ts';

const FILE = 'last-given.json';
const FLUSH_DELAY_MS = 2_000;

interface Use {
  lastGivenAt?: string;
  counts: MemoryCounts;
}

/** When each memory last went to a model, and its counts. They are kept beside the facts, since using one never rewrites it. */
export interface LastGiven {
  record(refs: readonly MemoryRef[], what?: keyof MemoryCounts): void;
  read(): Promise<(memory: Memory) => Use>;
  purge(memories: readonly Memory[]): Promise<void>;
  flush(): Promise<void>;
}

export function trackLastGiven(collections: Collections, clock: Clock): LastGiven {
  const pending: Record<MemoryScope, Map<string, string>> = { project: new Map(), personal: new Map() };
  const tokens = new WeakMap<Memory, string>();
  let timer: NodeJS.Timeout | undefined;
  let writing = Promise.resolve();

  /** What is stored, with `unsaved` added to it. */
  async function usesIn(scope: MemoryScope, unsaved = [...pending[scope]]): Promise<Map<string, string>> {
    const uses = await readStateMap(collections[scope].state, FILE);
    for (const [token, more] of unsaved) uses.set(token, sum(parseUse(uses.get(token)), parseUse(more)));
    return uses;
  }

  async function save(scope: MemoryScope, dropped: Memory[]): Promise<void> {
    const unsaved = [...pending[scope]];
    if (unsaved.length === 0 && dropped.length === 0) return;
    pending[scope].clear();
    const uses = await usesIn(scope, unsaved);
    if (uses.size === 0) return;
    await inSlices(dropped, (memory) => uses.delete(tokenOf(memory)));
    await collections[scope].state.writeCache(FILE, formatStateMap(uses));
  }

  function saveAll(dropped: readonly Memory[]): Promise<void> {
    clearTimeout(timer);
    timer = undefined;
    for (const scope of MEMORY_SCOPES) {
      const gone = dropped.filter((memory) => memory.scope === scope);
      // These figures are a convenience and hold no text, so losing them must not fail a chat or a forget.
      writing = writing.then(() => save(scope, gone)).catch(() => undefined);
    }
    return writing;
  }

  return {
    record(refs, what = 'given') {
      const lastGivenAt = what === 'given' ? clock().toISOString() : undefined;
      const use = { lastGivenAt, counts: { ...parseUse().counts, [what]: 1 } };
      for (const ref of refs) {
        const token = tokenOf(ref);
        pending[ref.scope].set(token, sum(parseUse(pending[ref.scope].get(token)), use));
      }
      timer ??= setTimeout(() => saveAll([]), FLUSH_DELAY_MS).unref();
    },
    async read() {
      await writing;
      const [project, personal] = await Promise.all([usesIn('project'), usesIn('personal')]);
      return (memory) => {
        const uses = memory.scope === 'project' ? project : personal;
        if (uses.size === 0) return parseUse();
        const token = tokens.get(memory) ?? tokenOf(memory);
        tokens.set(memory, token);
        return parseUse(uses.get(token));
      };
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

function sum({ lastGivenAt, counts }: Use, { counts: more, ...later }: Use): string {
  const at = later.lastGivenAt ?? lastGivenAt ?? '';
  return `${at} ${counts.given + more.given} ${counts.caught + more.caught} ${counts.repeated + more.repeated}`;
}
