import {
  type Memory,
  type MemoryChange,
  type MemoryRef,
  type MemoryScope,
  refOf,
} from '../../../shared/memory.ts';
import type { Eraser } from '../forget/erase.ts';
import type { Erased, Saved } from '../store/collection.ts';
import { type Collections, draftOf, idsByScope, refreshAll, requireMemory } from '../store/scopes.ts';
import type { Reversal, Undo } from './undo.ts';

interface MoveParts {
  collections: Collections;
  eraser: Eraser;
  undo: Undo;
}

/** Copies first and erases second, so a failure half-way leaves a memory in both scopes, never in neither. */
export async function move(parts: MoveParts, refs: MemoryRef[], to: MemoryScope): Promise<MemoryChange[]> {
  const { collections, eraser, undo } = parts;
  const [leaving] = idsByScope(refs.filter(({ scope }) => scope !== to));
  if (!leaving) return [];
  const source = collections[leaving[0]];
  await refreshAll(collections);
  const originals = leaving[1].map((id) => requireMemory(source, id));

  const copies = new Map<string, Saved>();
  await collections[to].write(async (writer) => {
    for (const memory of originals) copies.set(memory.id, await writer.add(draftOf(memory)));
  });
  const erased = await source.write((writer) => {
    // An edit that landed between the two locks is not in the copy, so that memory stays where it is.
    const unchanged = originals.filter(({ id, version }) => source.get(id)?.version === version);
    return eraser.erase(writer, unchanged);
  });

  const erasedById = new Map(erased.map((one) => [one.memory.id, one]));
  return [...copies].map(([id, copy]) => {
    const original = erasedById.get(id);
    const copyKey = copy.status === 'saved' ? copy.key : undefined;
    const key = original ? undo.keep(moveBack(parts, original, copy)) : copyKey;
    return { action: copy.status, ref: refOf(copy.memory), key };
  });
}

function moveBack({ collections, eraser }: MoveParts, original: Erased, copy: Saved): Reversal {
  const target = collections[copy.memory.scope];
  const untouchedCopy = (): Memory[] => {
    const memory = target.get(copy.memory.id);
    return memory?.version === copy.memory.version ? [memory] : [];
  };
  return {
    scope: original.memory.scope,
    text: () => target.get(copy.memory.id)?.content,
    possible: () => untouchedCopy().length > 0,
    async run() {
      await original.putBack();
    },
    async finish() {
      // What it merged into was there before the move, and stays.
      if (copy.status === 'saved') await target.write((writer) => eraser.erase(writer, untouchedCopy()));
    },
  };
}
