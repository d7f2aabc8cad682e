import type { Memory } from '../../../shared/memory.ts';
import type { Traces } from '../forget/traces.ts';
import type { StoredMemory } from './backend.ts';
import type { History } from './history.ts';
import type { MemoryTable } from './memory-table.ts';
import { freeName } from './names.ts';

export type PutBack = (stored: StoredMemory) => Promise<Memory>;

/** What the writer needs from a place that keeps memories. Each call keeps `table` in step. */
export interface Shelf {
  readonly table: MemoryTable;
  readonly history: History;
  isTaken(id: string): boolean;
  create(stored: StoredMemory): Promise<Memory>;
  /** The id that a memory will have once it is replaced. A note's changes, and is undefined if it needs a file. */
  idAfter(current: Memory, next: StoredMemory): string | undefined;
  /** Given another id, it renames the memory, which at no moment is missing. */
  replace(current: Memory, next: StoredMemory): Promise<Memory>;
  /** With `traces`, also wipes them from whatever else it keeps. Resolves to a way back for each id. */
  take(memories: readonly Memory[], traces?: Traces): Promise<Map<string, PutBack>>;
  /** Drops all that is kept beside the memories and their history. */
  clearState(): Promise<void>;
}

/** An id that no memory has, or had when it was removed. */
export function newId(shelf: Shelf, title: string, wish?: string): string {
  return freeName(title, wish, (id) => isReserved(shelf, id));
}

export function isReserved(shelf: Shelf, id: string): boolean {
  return shelf.isTaken(id) || shelf.history.wasRemoved(id);
}
