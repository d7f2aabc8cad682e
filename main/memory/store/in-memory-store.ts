import type { MemoryStore, StoredMemory } from './memory-store.ts';

/** Keeps memories for as long as the process lives. */
export class InMemoryStore implements MemoryStore {
  readonly #memories = new Map<string, StoredMemory>();

  async list(): Promise<StoredMemory[]> {
    return [...this.#memories.values()];
  }

  async put(memory: StoredMemory): Promise<void> {
    this.#memories.set(memory.id, { ...memory, tags: [...memory.tags] });
  }

  async delete(id: string): Promise<void> {
    this.#memories.delete(id);
  }
}
