import { MEMORY_SCOPES, type Memory, type MemoryRef, refKey } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Extraction } from '../extraction/types.ts';
import type { Recall } from '../recall/types.ts';
import { type Collections, refreshAll } from '../store/scopes.ts';
import type { ForgetMatch } from '../types.ts';
import { earlierTexts, textAsMemory } from './earlier-texts.ts';
import { holdsAllOf } from './match.ts';

const NEAREST = 5;
const WAITING = ['queue', 'proposals'];

interface ForgetFinder {
  find(phraseOrId: string): Promise<ForgetMatch>;
  /** A replaced fact that was offered, so that the question about it can show its text. */
  offered(ref: MemoryRef): Memory | undefined;
  withdrawOffers(): void;
}

interface FinderParts {
  collections: Collections;
  recall: Recall;
  extraction: Extraction;
  clock: Clock;
}

export function createForgetFinder({ collections, recall, extraction, clock }: FinderParts): ForgetFinder {
  const offers = new Map<string, Memory>();

  /** `personal:<id>` and `project:<id>` tell apart two memories that share an id. */
  function withId(text: string): Memory[] {
    return MEMORY_SCOPES.flatMap((scope) => {
      const id = text.startsWith(`${scope}:`) ? text.slice(scope.length + 1) : text;
      return collections[scope].get(id) ?? [];
    });
  }

  async function earlierMatches(phrase: string): Promise<Memory[]> {
    const holdsAll = holdsAllOf(phrase);
    const facts = (await Promise.all(MEMORY_SCOPES.map((scope) => earlierTexts(collections[scope])))).flat();
    const found = facts.filter(({ memory, ownerId }) => {
      if (memory.id === phrase || ownerId === phrase) return true;
      return holdsAll?.(memory.content) ?? false;
    });
    const distinct = new Map(found.map(({ memory }) => [`${memory.scope} ${memory.content}`, memory]));
    for (const memory of distinct.values()) offers.set(refKey(memory), memory);
    return [...distinct.values()];
  }

  /** What the user said a moment ago may still wait in the queue or for approval, and would be saved after the forget. */
  async function withdrawFromQueue(phrase: string): Promise<void> {
    const waiting = await Promise.all(WAITING.map((folder) => collections.project.state.list(folder)));
    if (!holdsAllOf(phrase) || waiting.flat().length === 0) return;
    const words = textAsMemory({ scope: 'project', id: '' }, phrase, clock().toISOString());
    await collections.project.write(() => extraction.purge([words]));
  }

  async function find(phraseOrId: string): Promise<ForgetMatch> {
    await refreshAll(collections);
    const phrase = phraseOrId.trim();
    const named = withId(phrase);
    // A word such as "tests" can be one file's name and still describe several facts.
    const live = new Map([...named, ...(await recall.matchingAll(phrase))].map((one) => [refKey(one), one]));
    const matches = live.size > 0 ? [...live.values()] : await earlierMatches(phrase);
    if (matches.length === 0) await withdrawFromQueue(phrase);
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
