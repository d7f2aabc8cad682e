import { hash } from 'node:crypto';
import { MEMORY_SCOPES, type Memory, type MemoryScope } from '../../../shared/memory.ts';
import { createOutdatedCheck } from '../recall/outdated.ts';
import type { KeptBoth, OutdatedCheck } from '../recall/types.ts';
import { tokenOf } from '../store/scopes.ts';
import { formatStateMap, readStateMap } from '../store/state-map.ts';
import type { MemoryInFolder } from '../types.ts';

const FILE = 'reviewed.json';

/**
 * "Keep both" and "Still true". Each is stored under a hash of the texts that the user saw, so it is void once
 * one of them changes. Beside the hash stand the memories that it is about, so that a forget can remove it.
 */
export interface Decisions {
  refresh(): Promise<void>;
  /** Differs whenever the decisions do, as of the last refresh. */
  revision(): string;
  keptBoth: KeptBoth;
  /** The outdated check, without the warnings that the user has answered. */
  outdated: OutdatedCheck;
  keepBoth(one: Memory, other: Memory): Promise<void>;
  confirm(memory: Memory): Promise<void>;
  /** Call it inside `write`. */
  purge(memories: readonly Memory[]): Promise<void>;
}

const keyOf = (...texts: string[]): string =>
  hash('sha256', JSON.stringify(texts.sort()), 'base64url').slice(0, 22);

export function openDecisions({ folder, collections, clock }: MemoryInFolder): Decisions {
  const check = createOutdatedCheck({ folder, clock });
  const read = (scope: MemoryScope): Promise<Map<string, string>> =>
    readStateMap(collections[scope].state, FILE);
  let keys = new Set<string>();

  async function refresh(): Promise<void> {
    const stored = await Promise.all(MEMORY_SCOPES.map(read));
    keys = new Set(stored.flatMap((decisions) => [...decisions.keys()]));
  }

  async function add(key: string, memories: Memory[]): Promise<void> {
    // What is decided about personal memories alone holds in every project.
    const scope = memories.every((memory) => memory.scope === 'personal') ? 'personal' : 'project';
    await collections[scope].write(async () => {
      const decisions = (await read(scope)).set(key, memories.map(tokenOf).join(' '));
      await collections[scope].state.write(FILE, formatStateMap(decisions));
    });
    await refresh();
  }

  return {
    refresh,
    revision: () => [...keys].join(),
    keptBoth: (one, other) => keys.size > 0 && keys.has(keyOf(one.content, other.content)),
    outdated(memory) {
      const reason = check(memory);
      return reason && keys.size > 0 && keys.has(keyOf(memory.content, reason)) ? undefined : reason;
    },
    keepBoth: (one, other) => add(keyOf(one.content, other.content), [one, other]),
    async confirm(memory) {
      const reason = check(memory);
      if (reason) await add(keyOf(memory.content, reason), [memory]);
    },
    async purge(memories) {
      for (const scope of MEMORY_SCOPES) {
        const decisions = [...(await read(scope))];
        const gone = new Set(decisions.length > 0 ? memories.map(tokenOf) : []);
        const kept = decisions.filter(([, about]) => !about.split(' ').some((token) => gone.has(token)));
        if (kept.length < decisions.length)
          await collections[scope].state.write(FILE, formatStateMap(new Map(kept)));
      }
    },
  };
}
