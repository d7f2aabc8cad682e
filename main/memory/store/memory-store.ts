import type { Memory } from '../../../shared/memory.ts';

/** A memory as plain data, fit for JSON. */
export type StoredMemory = Omit<
  Memory,
  'scope' | 'file' | 'version' | 'note' | 'byAnotherAgent' | 'guardFault'
>;

/** Somewhere other than Markdown files to keep memories. Tacit validates, merges and searches. */
export interface MemoryStore {
  list(): Promise<StoredMemory[]>;
  /** Adds the memory, or replaces the one with its id. Resolves once it is durable. */
  put(memory: StoredMemory): Promise<void>;
  /** Does nothing for an unknown id. */
  delete(id: string): Promise<void>;
}
