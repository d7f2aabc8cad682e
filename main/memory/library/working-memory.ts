import { randomUUID } from 'node:crypto';
import { type MemoryRef, refKey, refOf } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Engine } from '../types.ts';
import { copyOf } from './copy.ts';
import type { Memory, WorkingItem } from './types.ts';

const WORKING_LIMIT = 10;
const SHORT_TERM_LIMIT = 100;
const RECENCY_MS = 30 * 24 * 3_600_000;
const DEFAULTS = {
  scope: 'project',
  type: 'project',
  importance: 0.5,
  pinned: false,
  source: 'user',
  file: '',
} as const;

/** Working and short-term memory. Stored memories are held by reference, so they follow edits and forgetting. */
interface WorkingMemory {
  noteSaved(ref: MemoryRef): void;
  /** Higher for a later save; -1 for a memory that is not among the last saved. */
  saveOrder(ref: MemoryRef): number;
  shortTerm(): Memory[];
  clearShortTerm(): void;
  addToWorking(item: Exclude<WorkingItem, string>): void;
  working(): Memory[];
  clearWorking(): void;
  drop(forgotten: readonly Memory[]): void;
}

export function createWorkingMemory(lookUp: Engine['get'], clock: Clock): WorkingMemory {
  const saved = new Map<string, MemoryRef & { order: number }>();
  let saves = 0;
  let items: { memory: Memory; stored: boolean }[] = [];

  function relevance({ importance, updatedAt }: Memory, now: Date): number {
    const age = Math.max(0, now.getTime() - Date.parse(updatedAt));
    return 0.7 * importance + 0.3 * (Math.exp(-age / RECENCY_MS) || 0);
  }

  function currentItems(): typeof items {
    return items.flatMap((item) => {
      const memory = item.stored ? lookUp(item.memory) : item.memory;
      return memory ? { ...item, memory } : [];
    });
  }

  return {
    noteSaved(ref) {
      saved.delete(refKey(ref));
      saved.set(refKey(ref), { ...refOf(ref), order: saves++ });
      for (const key of [...saved.keys()].slice(0, -SHORT_TERM_LIMIT)) saved.delete(key);
    },
    saveOrder: (ref) => saved.get(refKey(ref))?.order ?? -1,
    shortTerm: () => [...saved.values()].flatMap((ref) => lookUp(ref) ?? []).map(copyOf),
    clearShortTerm: () => saved.clear(),
    addToWorking(item) {
      const now = clock();
      const memory = asMemory(item, now.toISOString());
      const others = currentItems().filter((other) => other.memory.content !== memory.content);
      items = [{ memory, stored: lookUp(memory)?.content === memory.content }, ...others]
        .sort((a, b) => relevance(b.memory, now) - relevance(a.memory, now))
        .slice(0, WORKING_LIMIT);
    },
    working: () => currentItems().map(({ memory }) => copyOf(memory)),
    clearWorking() {
      items = [];
    },
    drop(forgotten) {
      const texts = new Set(forgotten.map(({ content }) => content));
      items = currentItems().filter(({ memory }) => !texts.has(memory.content));
      for (const memory of forgotten) saved.delete(refKey(memory));
    },
  };
}

function asMemory(item: Exclude<WorkingItem, string>, now: string): Memory {
  const { content, createdAt = now } = item;
  const given = Object.fromEntries(Object.entries(item).filter(([, value]) => value !== undefined));
  return copyOf({
    ...DEFAULTS,
    id: randomUUID(),
    tags: [],
    title: content,
    content,
    createdAt,
    updatedAt: createdAt,
    ...given,
  });
}
