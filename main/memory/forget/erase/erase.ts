// Erases memories together with what was derived from them, and keeps the way back.
import { groupBy } from '../../../../shared/group-by.ts';
import { MEMORY_SCOPES, type Memory, type MemoryRef, type MemoryScope } from '../../../../shared/memory.ts';
import type { Reversal } from '../../edits/undo.ts';
import type { Extraction } from '../../extraction/types.ts';
import type { Recall } from '../../recall/types.ts';
import type { UseCounts } from '../../recall/use-counts.ts';
import type { Decisions } from '../../review/decisions.ts';
import type { Collection, Erasure, MemoryPart, Writer } from '../../store/collection.ts';
import { type Collections, refreshAll, writeScopes } from '../../store/scopes.ts';
import type { PlannedErasure } from '../../sync/local/erasures.ts';
import { ledgersOf } from '../../sync/places.ts';
import { type EarlierText, earlierTexts, factsReplacedBy, keepReplacements } from '../earlier-texts.ts';
import type { PurgeReason } from '../keep-out/waiting.ts';
import { divide, findPoint, type Point, pointAsMemory } from '../points.ts';

export interface ErasureParts {
  collections: Collections;
  extraction: Extraction;
  recall: Recall;
  useCounts: UseCounts;
  decisions: Decisions;
  onErased(): void;
}

/** One line of a forget's receipt. `text` is a whole memory or the part of `memory` that went. */
export interface Forgotten {
  scope: MemoryScope;
  text: string;
  erasure: Erasure;
  memory?: Memory;
}

export interface Eraser {
  /** Erases memories of one scope, as forgotten unless they have `moved`. Call it under that scope's lock and the project's. */
  erase(writer: Writer, memories: readonly Memory[], moved?: Moved): Promise<Erasure>;
  /** Takes memories, their points and their earlier texts. */
  forget(refs: readonly MemoryRef[]): Promise<Reversal<Forgotten>>;
  forgetEverything(scope: MemoryScope, everywhere: boolean): Promise<Reversal<Forgotten>>;
}

/** Where they went, if it is to another store. */
type Moved = Pick<PlannedErasure & { kind: 'move' }, 'to' | 'copies'>;

/** What a forget erases in one store. */
interface Plan {
  /** Memories that go whole, in use or only in the history. */
  whole: Set<string>;
  /** Of those, the ones that the receipt leaves out: facts that a forgotten one replaced, and its earlier file names. */
  unlisted: Set<string>;
  /** Memories that stay, less a part. `text` is that part, as the user is told. */
  partly: { owner: Memory; part: MemoryPart; text: string }[];
  /** Every text that goes. */
  texts: Memory[];
}

export function createEraser(parts: ErasureParts): Eraser {
  const { collections, extraction, recall, useCounts, decisions } = parts;

  /** Comes before the erasure: cut off in between, the fact is still there to be forgotten again. */
  async function purge(texts: readonly Memory[], reason: PurgeReason): Promise<() => Promise<void>> {
    const restore = await extraction.purge(texts, reason);
    await recall.purge(texts);
    await useCounts.purge(texts);
    await decisions.purge(texts);
    parts.onErased();
    return restore;
  }

  async function forget(refs: readonly MemoryRef[]): Promise<Reversal<Forgotten>> {
    await refreshAll(collections);
    const scopes: MemoryScope[] = [];
    for (const scope of MEMORY_SCOPES) {
      const isNamed = refs.some((ref) => ref.scope === scope);
      if (isNamed || (await factsReplacedBy(collections[scope], refs)).length > 0) scopes.push(scope);
    }
    const forgotten: Forgotten[] = [];
    const restoreRest: (() => Promise<void>)[] = [];
    // The queue and the proposals are the project's, also when the memory is personal.
    await writeScopes(collections, scopes.length > 0 ? ['project', ...scopes] : [], async (writerOf) => {
      for (const scope of scopes) {
        const { whole, unlisted, partly, texts } = await planFor(collections[scope], refs);
        if (texts.length === 0) continue;
        await tellSync(collections[scope], { kind: 'forget', ids: whole, texts, partly });
        const restoreWaiting = await purge(texts, 'forgotten');
        await recall.purge(partly.flatMap(({ owner, part }) => (part.points.length > 0 ? owner : [])));
        const erasure = await writerOf(scope).erase([...whole]);
        for (const memory of erasure.memories) {
          if (!unlisted.has(memory.id)) forgotten.push({ scope, text: memory.content, erasure, memory });
        }
        for (const { owner, part, text } of partly) {
          // Erasing the others may have taken its quote.
          const memory = collections[scope].get(owner.id);
          if (memory)
            forgotten.push({ scope, text, memory, erasure: await writerOf(scope).erasePart(memory, part) });
        }
        restoreRest.push(erasure.putBack, restoreWaiting);
      }
    });
    return reversalOf(forgotten, scopes, restoreRest);
  }

  function forgetEverything(scope: MemoryScope, everywhere: boolean): Promise<Reversal<Forgotten>> {
    const collection = collections[scope];
    return writeScopes(collections, ['project', scope], async (writerOf) => {
      const earlier = (await earlierTexts(collection)).map(({ memory }) => memory);
      const isProject = scope === 'project';
      const hasOthers = earlier.length > 0 || (isProject && (await extraction.proposals()).length > 0);
      await tellSync(collection, { kind: 'reset', everywhere });
      const restoreWaiting = await purge(
        [...collection.all(), ...earlier],
        isProject ? 'reset' : 'forgotten',
      );
      const restoreReplacements = await keepReplacements(collection);
      const erasure = await writerOf(scope).eraseAll();
      const forgotten = erasure.memories.map(
        (memory): Forgotten => ({ scope, text: memory.content, erasure, memory }),
      );
      // A receipt with no line would have no Undo.
      if (forgotten.length === 0 && hasOthers)
        forgotten.push({ scope, text: 'Earlier texts and proposals', erasure });
      return reversalOf(forgotten, [scope], [erasure.putBack, restoreReplacements, restoreWaiting]);
    });
  }

  return {
    async erase(writer, memories, moved) {
      const ids = new Set(memories.map(({ id }) => id));
      if (memories[0]) {
        const planned: PlannedErasure = moved
          ? { kind: 'move', ids, ...moved }
          : { kind: 'forget', ids, texts: memories };
        await tellSync(collections[memories[0].scope], planned);
        await purge(memories, moved ? 'moved' : 'forgotten');
      }
      return writer.erase([...ids]);
    },
    forget,
    forgetEverything,
  };
}

/** Also while sync is off, so that what is forgotten meanwhile does not return when it is on again. */
async function tellSync(collection: Collection, planned: PlannedErasure): Promise<void> {
  const ledgers = collection.dir ? ledgersOf(collection) : [];
  if (ledgers.length === 0) return;
  await (await import('../../sync/local/erasures.ts')).noteErasure(collection, ledgers, planned);
}

/** Widens the refs to all that goes with them: a memory whose last point goes, its history, and what it replaced. */
async function planFor(collection: Collection, refs: readonly MemoryRef[]): Promise<Plan> {
  const wanted = new Set(refs.filter(({ scope }) => scope === collection.scope).map(({ id }) => id));
  const plan: Plan = { whole: new Set(), unlisted: new Set(), partly: [], texts: [] };
  const pointsByOwner = new Map<Memory, Point[]>();
  for (const { owner, point } of [...wanted].flatMap((id) => findPoint(collection, id) ?? [])) {
    if (!wanted.has(owner.id)) pointsByOwner.set(owner, [...(pointsByOwner.get(owner) ?? []), point]);
  }
  for (const [owner, points] of pointsByOwner) {
    const part = divide(owner, points);
    if (!part) wanted.add(owner.id);
    else {
      const texts = points.map((point) => pointAsMemory(owner, point));
      plan.partly.push({ owner, part, text: texts.map(({ content }) => content).join('\n') });
      plan.texts.push(...texts);
    }
  }

  const live = [...wanted].flatMap((id) => collection.get(id) ?? []);
  const earlier = await earlierTexts(collection);
  const askedTexts = new Set(
    earlier.filter(({ memory }) => wanted.has(memory.id)).map(({ memory }) => memory.content),
  );
  const owners = new Set(wanted);
  for (const { memory, ownerId } of earlier) {
    const owner = collection.get(ownerId);
    if (owners.has(ownerId) || !askedTexts.has(memory.content)) continue;
    owners.add(ownerId);
    if (owner && !pointsByOwner.has(owner))
      plan.partly.push({ owner, part: { points: [], rest: owner.content }, text: memory.content });
  }
  const replaced = await factsReplacedBy(collection, refs);
  for (const ownerId of [...replaced, ...oldNamesOf(collection, live, [...owners, ...replaced], earlier)]) {
    if (!owners.has(ownerId)) plan.unlisted.add(ownerId);
    owners.add(ownerId);
  }

  const earlierOfOwners = earlier.filter(({ ownerId }) => owners.has(ownerId));
  const removedIds = earlierOfOwners.map(({ ownerId }) => ownerId).filter((id) => !collection.get(id));
  return {
    ...plan,
    whole: new Set([...live.map(({ id }) => id), ...removedIds]),
    texts: [...plan.texts, ...live, ...earlierOfOwners.map(({ memory }) => memory)],
  };
}

/** A file that was renamed by hand has left a history under its old name, which ends with a text that it had. */
function oldNamesOf(
  collection: Collection,
  live: readonly Memory[],
  ids: readonly string[],
  earlier: readonly EarlierText[],
): string[] {
  const histories = groupBy(earlier, ({ ownerId }) => ownerId);
  const textsOf = (id: string): string[] => (histories.get(id) ?? []).map(({ memory }) => memory.content);
  const liveTexts = new Set(live.map(({ content }) => content));
  const going = new Set([...liveTexts, ...ids.flatMap(textsOf)]);
  // Newest first, so a file that was renamed twice is followed in one pass.
  return [...histories.keys()].filter((id) => {
    const texts = textsOf(id);
    const isOldName =
      !collection.get(id) && (going.has(texts[0] ?? '') || texts.some((text) => liveTexts.has(text)));
    for (const text of isOldName ? texts : []) going.add(text);
    return isOldName;
  });
}

/** `restoreRest` brings back what went along, such as proposals. It runs once the last item is back. */
function reversalOf(
  items: Forgotten[],
  scopes: MemoryScope[],
  restoreRest: (() => Promise<void>)[],
): Reversal<Forgotten> {
  return {
    items,
    scopes: ['project', ...scopes],
    textOf: ({ text }) => text,
    stateOf: ({ erasure, memory }) => (memory ? erasure.stateOf(memory) : 'possible'),
    async run(wanted, { isLast }) {
      for (const [erasure, own] of groupBy(wanted, ({ erasure }) => erasure)) {
        await erasure.putBack(own.flatMap(({ memory }) => memory ?? []));
      }
      if (isLast) for (const restore of restoreRest) await restore();
    },
  };
}
