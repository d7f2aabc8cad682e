import type { Memory as StoredMemory } from '../../../shared/memory.ts';
import type { Memory } from './types.ts';

/** A memory as programs see it: the public fields, in an object that is theirs to change. */
export function copyOf(memory: Memory | StoredMemory): Memory {
  const { id, scope, type, title, content, tags, importance, pinned, source, file } = memory;
  const { createdAt, updatedAt, quote } = memory;
  const copy = { id, scope, type, title, content, tags: [...tags], importance, pinned, source, file };
  return { ...copy, createdAt, updatedAt, ...(quote === undefined ? {} : { quote }) };
}
