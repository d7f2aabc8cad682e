import { MEMORY_SCOPES, type Memory, type MemoryRef, type MemoryScope } from '../../../shared/memory.ts';
import type { Extraction } from '../extraction/types.ts';
import type { LastGiven } from '../recall/last-given.ts';
import type { Recall } from '../recall/types.ts';
import type { Collection, Erased, Writer } from '../store/collection.ts';
import { type Collections, idsByScope, refreshAll } from '../store/scopes.ts';
import { earlierTexts, factsReplacedBy } from './earlier-texts.ts';

export interface ErasureParts {
  collections: Collections;
  extraction: Extraction;
  recall: Recall;
  lastGiven: LastGiven;
  onErased(): void;
}

/** One forgotten fact, with the facts that it had replaced. */
export interface Forgotten {
  erased: Erased;
  replaced: Erased[];
}

export interface Eraser {
  /** Erases memories and what was derived from them. Call it inside the scope's `write`. */
  erase(writer: Writer, memories: readonly Memory[]): Promise<Erased[]>;
  forget(refs: readonly MemoryRef[]): Promise<Forgotten[]>;
  forgetEverything(scope: MemoryScope): Promise<Forgotten[]>;
}

export function createEraser(parts: ErasureParts): Eraser {
  const { collections, extraction, recall, lastGiven } = parts;

  /** Comes before the erasure: cut off in between, the fact is still there to be forgotten again. */
  async function purge(scope: MemoryScope, memories: readonly Memory[]): Promise<void> {
    // The queue is the project's. Its lock is only ever taken after the personal one, so they cannot deadlock.
    if (scope === 'project') await extraction.purge(memories);
    else await collections.project.write(() => extraction.purge(memories));
    await recall.purge(memories);
    await lastGiven.purge(memories);
    parts.onErased();
  }

  async function erase(writer: Writer, memories: readonly Memory[]): Promise<Erased[]> {
    if (!memories[0]) return [];
    await purge(memories[0].scope, memories);
    return writer.erase(memories.map(({ id }) => id));
  }

  async function forgetIn(collection: Collection, writer: Writer, ids: string[]): Promise<Erased[]> {
    const live = ids.flatMap((id) => collection.get(id) ?? []);
    const past = await earlierTexts(collection);
    const wanted = new Set(ids);
    const texts = new Set(
      past.filter(({ memory }) => wanted.has(memory.id)).map(({ memory }) => memory.content),
    );
    // A file that was renamed by hand has left its text in the history of its old name.
    const liveTexts = new Set(live.map(({ content }) => content));
    const asked = past.filter(
      ({ memory, ownerId }) =>
        texts.has(memory.content) || (liveTexts.has(memory.content) && !collection.get(ownerId)),
    );
    const owners = new Set([...ids, ...asked.map(({ ownerId }) => ownerId)]);
    const earlier = past.filter(({ ownerId }) => owners.has(ownerId));
    if (live.length + earlier.length === 0) return [];
    await purge(collection.scope, [...live, ...earlier.map(({ memory }) => memory)]);

    const outlived = asked.filter(({ ownerId }) => collection.get(ownerId) && !wanted.has(ownerId));
    const kept = new Map(outlived.map((fact) => [fact.ownerId, fact]));
    const whole = new Set([...live.map(({ id }) => id), ...earlier.map(({ ownerId }) => ownerId)]);
    const erased = await writer.erase([...whole].filter((id) => !kept.has(id)));
    for (const [id, { memory }] of kept) erased.push({ ...(await writer.eraseHistory(id)), memory });
    return erased;
  }

  async function forgetIds(scope: MemoryScope, ids: string[]): Promise<Erased[]> {
    if (ids.length === 0) return [];
    return collections[scope].write((writer) => forgetIn(collections[scope], writer, ids));
  }

  async function forget(refs: readonly MemoryRef[]): Promise<Forgotten[]> {
    await refreshAll(collections);
    const replaced: Erased[] = [];
    for (const scope of MEMORY_SCOPES) {
      const facts = await factsReplacedBy(
        collections[scope],
        refs.map(({ id }) => id),
      );
      replaced.push(
        ...(await forgetIds(
          scope,
          facts.map(({ ownerId }) => ownerId),
        )),
      );
    }
    const erased: Erased[] = [];
    for (const [scope, ids] of idsByScope(refs)) erased.push(...(await forgetIds(scope, ids)));
    return erased.map((one, index) => ({ erased: one, replaced: index === 0 ? replaced : [] }));
  }

  async function forgetEverything(scope: MemoryScope): Promise<Forgotten[]> {
    const collection = collections[scope];
    const erased = await collection.write(async (writer) => {
      const past = await earlierTexts(collection);
      const memories = [...collection.all(), ...past.map(({ memory }) => memory)];
      await purge(scope, memories);
      const all = await writer.eraseAll();
      // Erasing the state also erased the record of this forget, which keeps earlier turns from being saved.
      await purge(scope, memories);
      return all;
    });
    return erased.map((one) => ({ erased: one, replaced: [] }));
  }

  return { erase, forget, forgetEverything };
}
