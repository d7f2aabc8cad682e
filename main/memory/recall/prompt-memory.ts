import { type Memory, type MemoryRef, refKey, refOf } from '../../../shared/memory.ts';
import type { Decisions } from '../review/decisions.ts';
import type { Collection } from '../store/collection.ts';
import type { PromptMemory } from '../types.ts';
import { byRecency } from './memory-text.ts';
import { isSmallTalk, startAndEndOf } from './query.ts';
import { buildRecallBlock, recallLimit } from './recall-block.ts';
import { buildStandingBlock, firstInPrompt, readAhead } from './standing-block.ts';
import { topItems } from './top-items.ts';
import { memoriesNaming } from './touched.ts';
import type { Recall, RecallBlock, StandingBlock } from './types.ts';

interface PromptMemoryOptions {
  collections: readonly Collection[];
  recall: Recall;
  decisions: Decisions;
  onGiven(refs: MemoryRef[]): void;
}

interface Standing {
  block: StandingBlock;
  window: number;
  /** Of the decisions made under Review, which take warnings out of the block. */
  revision: string;
  /** What each collection held when it was last looked at. */
  seen: (readonly Memory[])[];
  /** Saved since the block was built, so not in it, and not yet sent with a message either. */
  unsent: Memory[];
}

export function createPromptMemory(options: PromptMemoryOptions): PromptMemory {
  const { collections, recall, decisions, onGiven } = options;
  let standing: Standing | undefined;
  const focus = new Map<string, string>();
  const { outdated, keptBoth } = decisions;

  function currentStanding(window: number): Standing {
    const seen = collections.map((collection) => collection.all());
    const revision = decisions.revision();
    const added =
      standing?.window === window && standing.revision === revision
        ? savedSince(standing.seen, collections)
        : undefined;
    if (standing && added) {
      standing = { ...standing, seen, unsent: standing.unsent.concat(added) };
    } else {
      const all = ([] as Memory[]).concat(...seen);
      const block = buildStandingBlock(all, { window, outdated, keptBoth }, firstInPrompt(collections));
      standing = { block, window, revision, seen, unsent: [] };
    }
    return standing;
  }

  function blockOf(refs: readonly MemoryRef[], window: number): RecallBlock {
    const memories = refs.flatMap(
      ({ scope, id }) => collections.find((it) => it.scope === scope)?.get(id) ?? [],
    );
    return buildRecallBlock(memories, {
      window,
      outdated,
      keptBoth,
      standing: standing && [...standing.block.full, ...standing.block.lines],
      focusOf: (memory) => focus.get(refKey(memory)) ?? '',
    });
  }

  async function pick(message: string, { block, window, unsent }: Standing): Promise<Memory[]> {
    if (isSmallTalk(message)) return [];
    const limit = recallLimit(window);
    const standsInFull = new Set(block.full.map(refKey));
    // The standing block is not rebuilt when a fact becomes outdated, so that fact is sent again with its warning.
    const isNeeded = (memory: Memory): boolean =>
      !(standsInFull.has(refKey(memory)) && block.text.includes(outdated(memory) ?? ''));

    // The search has a fixed depth. Filling the place of each fact that was already sent would bring in weak matches.
    const found = (await recall.search(message, 2 * limit)).filter(isNeeded);
    // A new chat would start with these, so they come whether or not they share a word with the message.
    const newlySaved = topItems(unsent, limit, byRecency).filter(isNeeded);
    const first = found.slice(0, Math.max(Math.ceil(limit / 2), limit - newlySaved.length));
    const picked = new Map([...first, ...newlySaved, ...found].map((memory) => [refKey(memory), memory]));
    return [...picked.values()].slice(0, limit);
  }

  return {
    async standing(window) {
      await Promise.all([...collections.map((collection) => collection.refresh()), decisions.refresh()]);
      await readAhead(collections, outdated);
      return currentStanding(window).block;
    },

    async recall(message, window) {
      const current = standing?.window === window ? standing : currentStanding(window);
      const picked = await pick(message, current);
      for (const memory of picked) focus.set(refKey(memory), startAndEndOf(message));
      const { refs } = blockOf(picked, window);
      const delivered = new Set(refs.map(refKey));
      current.unsent = current.unsent.filter((memory) => !delivered.has(refKey(memory)));
      const given = [...current.block.full, ...current.block.lines, ...refs];
      onGiven([...new Map(given.map((ref) => [refKey(ref), refOf(ref)])).values()]);
      return refs;
    },

    async touchedBy(touch, given, window) {
      const { block } = standing?.window === window ? standing : currentStanding(window);
      const known = new Set([...block.full, ...given].map(refKey));
      const all = collections.flatMap((collection) => collection.all());
      const found = await memoriesNaming(touch, all, (memory) => !known.has(refKey(memory)));
      for (const memory of found) focus.set(refKey(memory), Object.values(touch).join('\n'));
      const { refs } = blockOf(found, window);
      if (refs.length > 0) onGiven(refs);
      return refs;
    },

    render: (refs, window) => blockOf(refs, window).text,
  };
}

/** The memories saved since, or undefined if anything else happened: a removal, a change or a file added by hand. */
function savedSince(seen: Standing['seen'], collections: readonly Collection[]): Memory[] | undefined {
  let saved: Memory[] = [];
  for (const [i, collection] of collections.entries()) {
    const [before, now] = [seen[i] ?? [], collection.all()];
    if (before === now) continue;
    if (before.every((memory, at) => memory === now[at])) {
      saved = saved.concat(now.slice(before.length));
      continue;
    }
    if (!before.every((memory) => readsTheSame(memory, collection.get(memory.id)))) return undefined;
    const known = new Set(before.map((memory) => memory.id));
    saved = saved.concat(now.filter((memory) => !known.has(memory.id)));
  }
  return saved.some((memory) => memory.source === 'file') ? undefined : saved;
}

/** Saying a fact again may change its tags or importance, which the prompt does not show. */
function readsTheSame(before: Memory, now: Memory | undefined): boolean {
  const shown = ['content', 'summary', 'title', 'type', 'pinned'] as const;
  return before === now || shown.every((field) => before[field] === now?.[field]);
}
