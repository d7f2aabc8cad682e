import { MEMORY_SCOPES, type Memory, type MemoryRef, refKey } from '../../../shared/memory.ts';
import type { Recall } from '../recall/types.ts';
import { contentWords } from '../recall/words.ts';
import type { ForgetMatch } from '../types.ts';
import { type Collections, refreshAll } from './collections.ts';
import { pastFacts } from './past.ts';
import { filterInSlices } from './slices.ts';

const NEAREST = 5;

export interface ForgetFinder {
  find(phraseOrId: string): Promise<ForgetMatch>;
  /** A replaced fact that was offered, so that the question about it can show its text. */
  offered(ref: MemoryRef): Memory | undefined;
  withdrawOffers(): void;
}

export function createForgetFinder(collections: Collections, recall: Recall): ForgetFinder {
  const offers = new Map<string, Memory>();

  /** `personal:<id>` and `project:<id>` tell apart two memories that share an id. */
  function withId(text: string): Memory[] {
    return MEMORY_SCOPES.flatMap((scope) => {
      const id = text.startsWith(`${scope}:`) ? text.slice(scope.length + 1) : text;
      return collections[scope].get(id) ?? [];
    });
  }

  async function pastMatches(phrase: string): Promise<Memory[]> {
    const words = contentWords(phrase);
    const facts = (await Promise.all(MEMORY_SCOPES.map((scope) => pastFacts(collections[scope])))).flat();
    const found = await filterInSlices(facts, ({ memory, ownerId }) => {
      if (memory.id === phrase || ownerId === phrase) return true;
      const held = new Set(contentWords(memory.content));
      return words.length > 0 && words.every((word) => held.has(word));
    });
    for (const { memory } of found) offers.set(refKey(memory), memory);
    return found.map(({ memory }) => memory);
  }

  async function find(phraseOrId: string): Promise<ForgetMatch> {
    await refreshAll(collections);
    const phrase = phraseOrId.trim();
    const named = withId(phrase);
    // A word such as "tests" can be one file's name and still describe several facts.
    const live = new Map([...named, ...(await recall.matchingAll(phrase))].map((one) => [refKey(one), one]));
    const matches = live.size > 0 ? [...live.values()] : await pastMatches(phrase);
    const nearest = matches.length > 0 ? [] : await recall.search(phrase, NEAREST);
    return {
      certain: matches.length === 1 ? matches[0] : undefined,
      byId: named.length === 1 ? named[0] : undefined,
      matches,
      candidates: [...matches, ...nearest.map(({ score: _score, ...memory }) => memory)],
    };
  }

  return { find, offered: (ref) => offers.get(refKey(ref)), withdrawOffers: () => offers.clear() };
}
