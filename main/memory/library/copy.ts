import { MEMORY_SCOPES, type Memory as StoredMemory } from '../../../shared/memory.ts';
import type { Memory, ScoredMemory } from './types.ts';

/** A memory as programs see it: the public fields, in an object that is theirs to change. */
export function copyOf(memory: Memory | StoredMemory): Memory {
  const { id, scope, type, title, content, tags, importance, pinned, source, file } = memory;
  const { createdAt, updatedAt, quote } = memory;
  const copy = { id, scope, type, title, content, tags: [...tags], importance, pinned, source, file };
  const guard = memory.guard && !('proposed' in memory.guard) && { guard: { ...memory.guard } };
  return { ...copy, createdAt, updatedAt, ...(quote === undefined ? {} : { quote }), ...guard };
}

export function scoredCopyOf(memory: StoredMemory & { score: number }): ScoredMemory {
  return { ...copyOf(memory), score: memory.score };
}

/** The project's, then the personal ones, each oldest first: an order that every process agrees on. */
export function listOf(memories: readonly StoredMemory[]): Memory[] {
  const placeOf = ({ scope, createdAt, id }: StoredMemory): string =>
    `${MEMORY_SCOPES.indexOf(scope)} ${createdAt} ${id}`;
  return memories
    .map((memory) => ({ memory, place: placeOf(memory) }))
    .sort((a, b) => (a.place < b.place ? -1 : 1))
    .map(({ memory }) => copyOf(memory));
}
