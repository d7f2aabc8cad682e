// A fact that two machines changed is split in two. The pair waits in Review until one goes, or the user keeps both.
import { groupBy } from '../../../shared/group-by.ts';
import type { Memory } from '../../../shared/memory.ts';
import type { KeptBoth } from '../recall/types.ts';
import { tokenOf } from '../store/scopes.ts';
import { originOf } from './forgets.ts';
import type { Ledger } from './local/ledger.ts';
import { type Item, isMemory } from './record.ts';

interface Conflicts {
  /** Those that wait, each as two tokens. */
  conflicts: [string, string][];
  /** Those that the user has kept on another machine, which Review here does not know yet. */
  keptElsewhere: [Memory, Memory][];
}

/** Pairs the first text of each split fact with each other one, and enters what the user has kept here. */
export function followConflicts(
  ledger: Ledger,
  memories: ReadonlyMap<string, Item>,
  keptBoth: KeptBoth,
): Conflicts {
  const split = new Set([...memories.keys()].filter((identity) => identity.includes('-')).map(originOf));
  const texts = [...memories].filter(
    (each): each is [string, Memory] => split.has(originOf(each[0])) && isMemory(each[1]),
  );
  texts.sort(([one], [other]) => (one < other ? -1 : 1));
  const result: Conflicts = { conflicts: [], keptElsewhere: [] };
  for (const [first, ...others] of groupBy(texts, ([identity]) => originOf(identity)).values()) {
    for (const [identity, memory] of others) {
      const entry = ledger.get(identity);
      if (!first || !entry || entry.reviewed) continue;
      const isKeptHere = keptBoth(first[1], memory);
      if (isKeptHere || entry.settled) entry.settled = entry.reviewed = true;
      if (!entry.settled) result.conflicts.push([tokenOf(first[1]), tokenOf(memory)]);
      else if (!isKeptHere) result.keptElsewhere.push([first[1], memory]);
    }
  }
  return result;
}
