import type { Memory } from '../../../shared/memory.ts';
import type { ErasedText } from '../forget/erase/erased-text.ts';
import type { History } from './history.ts';
import type { StoredMemory } from './memory-store.ts';
import type { MemoryTable } from './memory-table.ts';
import { freeName } from './names.ts';

/** Takes the memories that return, by the ids that they had. With the last, what was wiped elsewhere returns too. */
export type PutBack = (
  returning: ReadonlyMap<string, StoredMemory>,
  options: { isLast: boolean },
) => Promise<void>;

/** What the writer needs from a place that keeps memories. Each call keeps `table` in step. */
export interface Backend {
  readonly table: MemoryTable;
  readonly history: History;
  isTaken(id: string): boolean;
  create(stored: StoredMemory): Promise<Memory>;
  /** The id that a memory will have once it is replaced. A note's changes, and is undefined if it needs a file. */
  idAfter(current: Memory, next: StoredMemory): string | undefined;
  /** Given another id, it renames the memory, which at no moment is missing. */
  replace(current: Memory, next: StoredMemory): Promise<Memory>;
  /** With `erased`, also wipes that text from whatever else it keeps, and the backups of the memory that it is `partOf`. */
  take(memories: readonly Memory[], erased?: ErasedText, partOf?: Memory): Promise<PutBack>;
  /** Where a memory is a file: a way to write its present bytes again, since `replace` rewrites its front matter. */
  keepBytes?(memory: Memory): () => Promise<void>;
  /** Drops what is kept beside the memories and their history. Resolves to a way back for the work log. */
  clearState(): Promise<() => Promise<void>>;
}

/** An id that no memory has, or had when it was removed. */
export function newId(backend: Backend, title: string, wish?: string): string {
  return freeName(title, wish, (id) => isReserved(backend, id));
}

export function isReserved(backend: Backend, id: string): boolean {
  return backend.isTaken(id) || backend.history.wasRemoved(id);
}
