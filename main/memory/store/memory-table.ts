import type { Memory } from '../../../shared/memory.ts';
import { inSlices } from '../../platform/pacing.ts';
import { isSameText, sameTextKey } from '../text/same-text.ts';
import type { Delta } from './collection.ts';
import { foldName } from './names.ts';

/** A collection's memories in this process, and who is listening for changes to them. */
export class MemoryTable {
  readonly #memories = new Map<string, Memory>();
  readonly #listeners = new Set<(delta: Delta) => void>();
  readonly #unpublished = new Set<string>();
  #all: readonly Memory[] | undefined;

  // Only a process that saves needs these two, so they are filled on demand and may hold outdated ids.
  readonly #idsByText = new Map<string, string[]>();
  readonly #idsByName = new Map<string, string>();
  #unkeyed: Set<string> | undefined;

  get size(): number {
    return this.#memories.size;
  }

  all(): readonly Memory[] {
    this.#all ??= [...this.#memories.values()];
    return this.#all;
  }

  get(id: string): Memory | undefined {
    return this.#memories.get(id);
  }

  findIdentical(content: string): Memory | undefined {
    for (const id of this.#waitingForKeys()) this.#key(id);
    return (this.#idsByText.get(sameTextKey(content)) ?? [])
      .map((id) => this.get(id))
      .find((memory) => memory && isSameText(memory.content, content));
  }

  /** Ignoring case. */
  hasName(id: string): boolean {
    for (const waiting of this.#waitingForKeys()) this.#key(waiting);
    return this.#memories.has(this.#idsByName.get(foldName(id)) ?? id);
  }

  /** Does in slices what the next `findIdentical` or `hasName` would do in one go. */
  prepareLookups(): Promise<void> {
    return inSlices(this.#waitingForKeys(), (id) => this.#key(id));
  }

  /** Keeps the object that it has if the version is the same. */
  put(memory: Memory): Memory {
    const known = this.#memories.get(memory.id);
    if (known?.version === memory.version) return known;
    this.#memories.set(memory.id, memory);
    this.#changed(memory.id);
    return memory;
  }

  delete(id: string): void {
    if (this.#memories.delete(id)) this.#changed(id);
  }

  subscribe(listener: (delta: Delta) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Tells the listeners what changed since the last call. With `always`, also when no memory did. */
  publish(always = false): void {
    if (this.#unpublished.size === 0 && !always) return;
    const put: Memory[] = [];
    const removed: string[] = [];
    for (const id of this.#unpublished) {
      const memory = this.#memories.get(id);
      if (memory) put.push(memory);
      else removed.push(id);
    }
    this.#unpublished.clear();
    for (const listener of this.#listeners) listener({ put, removed });
  }

  #changed(id: string): void {
    this.#all = undefined;
    this.#unpublished.add(id);
    this.#unkeyed?.add(id);
  }

  #waitingForKeys(): Set<string> {
    this.#unkeyed ??= new Set(this.#memories.keys());
    return this.#unkeyed;
  }

  #key(id: string): void {
    this.#unkeyed?.delete(id);
    const memory = this.get(id);
    if (!memory) return;
    const identity = sameTextKey(memory.content);
    const ids = this.#idsByText.get(identity);
    if (!ids) this.#idsByText.set(identity, [id]);
    else if (!ids.includes(id)) ids.push(id);
    this.#idsByName.set(foldName(id), id);
  }
}
