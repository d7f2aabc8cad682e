import type { Memory, MemoryRef } from '../../../../shared/memory.ts';
import { searchableText } from '../memory-text.ts';
import type { Query } from '../query.ts';
import { byScore, type Hit, MAX_WEIGHT, weightOf } from '../ranking.ts';
import { TopItems } from '../top-items.ts';
import type { QueryScores } from './query-scores.ts';
import { TextIndex } from './text-index.ts';

/** Finds memories by their words, and weighs each match by the memory's importance and age. */
export class KeywordIndex {
  readonly #texts: TextIndex;
  readonly #slots = { project: new Map<string, number>(), personal: new Map<string, number>() };
  /** A memory's slot is its position in these two arrays. A time is parsed when it is first needed. */
  readonly #memories: (Memory | undefined)[] = [];
  readonly #times: number[] = [];

  constructor(only?: Query) {
    this.#texts = new TextIndex(only);
  }

  get size(): number {
    return this.#texts.size;
  }

  put(memory: Memory): void {
    this.remove(memory);
    this.#slots[memory.scope].set(memory.id, this.#texts.add(searchableText(memory)));
    this.#memories.push(memory);
    this.#times.push(Number.NaN);
  }

  remove({ scope, id }: MemoryRef): void {
    const slot = this.#slots[scope].get(id);
    if (slot === undefined) return;
    this.#texts.remove(searchableText(this.#memories[slot] as Memory), slot);
    this.#slots[scope].delete(id);
    this.#memories[slot] = undefined;
  }

  search(query: Query, limit: number, now: number): Hit[] {
    return this.#best(this.#texts.score(query), limit, now);
  }

  #best(scores: QueryScores, limit: number, now: number): Hit[] {
    const best = new TopItems(limit, byScore);
    const { matches } = scores;
    for (let i = 0; i < matches.length; i++) {
      const slot = matches[i] as number;
      const match = scores.scoreOf(slot);
      const bar = best.last?.score ?? 0;
      if (match * MAX_WEIGHT < bar) continue;
      const memory = this.#memories[slot] as Memory;
      this.#times[slot] ||= Date.parse(memory.updatedAt);
      const score = match * weightOf(memory, now - (this.#times[slot] as number));
      if (score >= bar) best.offer({ memory, score });
    }
    return best.sorted();
  }
}
