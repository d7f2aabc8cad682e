import {
  MEMORY_SCOPES,
  type Memory,
  type MemoryChange,
  type MemoryRef,
  type MemoryScope,
  refOf,
} from '../../../shared/memory.ts';
import type { Eraser } from '../forget/erase/erase.ts';
import type { Erasure, Saved } from '../store/collection.ts';
import { type Collections, draftOf, idsByScope, requireMemory, writeScopes } from '../store/scopes.ts';
import type { Reversal, Undo } from './undo.ts';

interface MoveParts {
  collections: Collections;
  eraser: Eraser;
  undo: Undo;
}

interface Moved {
  original: Memory;
  copy: Saved;
}

/** Copies first and erases second, so a failure half-way leaves a memory in both scopes, never in neither. */
export async function move(parts: MoveParts, refs: MemoryRef[], to: MemoryScope): Promise<MemoryChange[]> {
  const { collections, eraser, undo } = parts;
  const [leaving] = idsByScope(refs.filter(({ scope }) => scope !== to));
  if (!leaving) return [];
  const [from, ids] = leaving;

  return writeScopes(collections, MEMORY_SCOPES, async (writerOf) => {
    const originals = ids.map((id) => requireMemory(collections[from], id));
    const moved: Moved[] = [];
    for (const original of originals)
      moved.push({ original, copy: await writerOf(to).add(draftOf(original)) });
    const histories = await writerOf(from).historiesOf(ids);
    await writerOf(to).adoptHistories(
      moved.map(({ original, copy }) => ({
        formerId: original.id,
        records: histories.get(original.id) ?? [],
        copy,
      })),
    );
    const copies = new Map(moved.map(({ original, copy }) => [original.id, copy.memory]));
    const erasure = await eraser.erase(writerOf(from), originals, { to: collections[to], copies });
    const keys = undo.keep(moveBack(parts, moved, erasure, to));
    return moved.map(({ copy }, at) => ({ action: copy.status, ref: refOf(copy.memory), key: keys[at] }));
  });
}

function moveBack(
  { collections, eraser }: MoveParts,
  items: Moved[],
  erasure: Erasure,
  to: MemoryScope,
): Reversal<Moved> {
  const copyOf = ({ copy }: Moved): Memory | undefined => collections[to].get(copy.memory.id);
  // Two duplicates merge into one copy, which is as the later of them left it.
  const versions = new Map(items.map(({ copy }) => [copy.memory.id, copy.memory.version]));
  const erased = new Map(erasure.memories.map((memory) => [memory.id, memory]));
  /** An Undo that failed may have erased the copies of these already. */
  const returned = new Set<Moved>();
  return {
    items,
    scopes: MEMORY_SCOPES,
    textOf: (moved) => copyOf(moved)?.content,
    stateOf: (moved) =>
      copyOf(moved)?.version === versions.get(moved.copy.memory.id) || (returned.has(moved) && !copyOf(moved))
        ? 'possible'
        : 'blocked',
    async run(wanted, { writerOf }) {
      await erasure.putBack(wanted.flatMap(({ original }) => erased.get(original.id) ?? []));
      for (const moved of wanted) returned.add(moved);
      // What a memory merged into was there before the move, and stays.
      const copies = wanted
        .filter(({ copy }) => copy.status === 'saved')
        .flatMap((moved) => copyOf(moved) ?? []);
      await eraser.erase(writerOf(to), copies, {});
    },
  };
}
