// Finds what a phrase or an id would forget. Nothing here changes a store.
import { MEMORY_SCOPES, type Memory, type MemoryRef, refKey } from '../../../../shared/memory.ts';
import { addsTo } from '../../../../shared/memory-labels.ts';
import { inSlices } from '../../../platform/pacing.ts';
import type { Recall } from '../../recall/types.ts';
import { type Collections, refreshAll } from '../../store/scopes.ts';
import { holdsAllOf } from '../../text/whole-words.ts';
import type { ForgetMatch } from '../../types.ts';
import { type EarlierText, earlierTexts } from '../earlier-texts.ts';
import { findPoint, pointAsMemory } from '../points.ts';
import { type Candidate, candidatesIn } from './certainty.ts';

/** How many search results are offered when no memory holds all the words. */
const NEAREST = 5;

interface ForgetFinder {
  find(phraseOrId: string): Promise<ForgetMatch>;
  /** A point or an earlier text that was offered, so that the question about it can show its text. */
  offered(ref: MemoryRef): Memory | undefined;
  withdrawOffers(): void;
}

export function createForgetFinder(collections: Collections, recall: Recall): ForgetFinder {
  const offeredTexts = new Map<string, Memory>();

  function pointWithId({ scope, id }: MemoryRef): Memory | undefined {
    const found = findPoint(collections[scope], id);
    return found && pointAsMemory(found.owner, found.point);
  }

  /** `personal:<id>` and `project:<id>` tell apart two memories that share an id. */
  function withId(text: string): Memory[] {
    return MEMORY_SCOPES.flatMap((scope) => {
      const id = text.startsWith(`${scope}:`) ? text.slice(scope.length + 1) : text;
      return collections[scope].get(id) ?? pointWithId({ scope, id }) ?? [];
    });
  }

  /** Search does not read file names. Those that Tacit chose only repeat a title, and are passed over. */
  async function withFileNamed(holdsAll: (text: string) => boolean): Promise<Memory[]> {
    const named: Memory[] = [];
    await inSlices(
      MEMORY_SCOPES.flatMap((scope) => collections[scope].all()),
      (one) => ['file', 'imported'].includes(one.source) && !one.note && holdsAll(one.id) && named.push(one),
    );
    return named;
  }

  async function earlierMatches(phrase: string, holdsAll: (text: string) => boolean): Promise<EarlierText[]> {
    const found = new Map<string, EarlierText>();
    for (const scope of MEMORY_SCOPES) {
      await inSlices(await earlierTexts(collections[scope]), (text) => {
        const { memory, ownerId } = text;
        if (memory.id === phrase || ownerId === phrase || holdsAll(memory.content))
          found.set(`${scope} ${memory.content}`, text);
      });
    }
    for (const { memory } of found.values()) offeredTexts.set(refKey(memory), memory);
    return [...found.values()];
  }

  async function find(phraseOrId: string): Promise<ForgetMatch> {
    await refreshAll(collections);
    const phrase = phraseOrId.trim();
    const holdsAll = holdsAllOf(phrase) ?? (() => false);
    const identified = withId(phrase);
    const holding = await recall.matchingAll(phrase);
    const live = distinct([...identified, ...holding]);
    // The history is searched only when nothing in use matches.
    const earlier = live.length > 0 ? [] : await earlierMatches(phrase, holdsAll);
    // A file whose text was replaced may still be named after the earlier one.
    const formerOwners = new Set(earlier.map(({ ownerId }) => ownerId));
    const named = [
      ...(await withFileNamed(holdsAll)).filter(({ id }) => !formerOwners.has(id)),
      ...holding.filter(({ content, title }) => addsTo(content, title) && holdsAll(title)),
    ];

    const found: Candidate[] = [];
    await inSlices(holding, (memory) => found.push(...candidatesIn(memory, phrase, holdsAll)));
    for (const { memory, ownerId } of earlier) {
      const [best] = candidatesIn(memory, phrase, holdsAll);
      const isExact =
        [memory.id, ownerId].includes(phrase) || (best?.memory === memory && best.fit === 'exact');
      found.push({ memory, fit: isExact ? 'exact' : 'close' });
    }
    const matches = live.length > 0 ? live : earlier.map(({ memory }) => memory);
    const ranked = (await recall.search(phrase, NEAREST)).map(({ score: _score, ...memory }) => memory);

    const [only] = found;
    const hasRival = distinct([...identified, ...named, ...found.map(({ memory }) => memory)]).length > 1;
    const ranksFirst = earlier.length > 0 || distinct([...matches, ...ranked.slice(0, 1)]).length === 1;
    const certain = only?.fit === 'exact' && !hasRival && ranksFirst ? only.memory : undefined;

    const fitting = (fit: Candidate['fit']): Memory[] =>
      found.filter((one) => one.fit === fit).map(({ memory }) => memory);
    const likely = distinct([...identified, ...named, ...fitting('exact'), ...fitting('close')]);
    const matchKeys = new Set(matches.map(refKey));
    const others = ranked.filter((memory) => !matchKeys.has(refKey(memory)));
    // Beside a single match, a better search result is offered too, since it is why the match was not erased.
    const nearest = likely.length === 0 ? others : others.slice(0, ranksFirst || matches.length > 1 ? 0 : 1);
    return {
      certain,
      byId: identified.length === 1 ? identified[0] : undefined,
      matches,
      candidates: certain ? [certain] : distinct([...likely, ...nearest, ...fitting('scattered')]),
    };
  }

  return {
    find,
    offered: (ref) => pointWithId(ref) ?? offeredTexts.get(refKey(ref)),
    withdrawOffers: () => offeredTexts.clear(),
  };
}

function distinct(memories: Memory[]): Memory[] {
  return [...new Map(memories.map((memory) => [refKey(memory), memory])).values()];
}
