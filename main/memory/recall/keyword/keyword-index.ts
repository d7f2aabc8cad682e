import type { Memory, MemoryRef } from '../../../../shared/memory.ts';
import { Best } from '../best.ts';
import { searchableText } from '../memory-text.ts';
import { byScore, type Hit, MAX_WEIGHT, weightOf } from '../ranking.ts';
import { type Term, Vocabulary } from './vocabulary.ts';

/** BM25's two constants: how soon a repeated word stops counting, and how much length counts against a text. */
const K1 = 1.2;
const B = 0.5;
const FRAGMENT_WEIGHT = 0.7;

interface Entry {
  memory: Memory;
  time: number;
}

/** BM25 over an inverted index. Adding a memory costs its own words, whatever the size of the index. */
export class KeywordIndex {
  readonly #vocabulary = new Vocabulary();
  readonly #slots = { project: new Map<string, number>(), personal: new Map<string, number>() };
  readonly #entries: (Entry | undefined)[] = [];
  readonly #lengths: number[] = [];
  #totalLength = 0;

  get size(): number {
    return this.#slots.project.size + this.#slots.personal.size;
  }

  put(memory: Memory): void {
    this.remove(memory);
    const slot = this.#entries.push({ memory, time: Date.parse(memory.updatedAt) }) - 1;
    const terms = this.#vocabulary.intern(searchableText(memory));
    for (const term of terms) {
      if (term.slots.at(-1) !== slot) term.memories++;
      term.slots.push(slot);
    }
    this.#slots[memory.scope].set(memory.id, slot);
    this.#lengths.push(terms.length);
    this.#totalLength += terms.length;
  }

  remove({ scope, id }: MemoryRef): void {
    const slot = this.#slots[scope].get(id);
    if (slot === undefined) return;
    const terms = this.#vocabulary.intern(searchableText((this.#entries[slot] as Entry).memory));
    for (const term of new Set(terms)) {
      const start = term.slots.indexOf(slot);
      let end = start;
      while (term.slots[end] === slot) end++;
      term.slots.splice(start, end - start);
      term.memories--;
    }
    this.#slots[scope].delete(id);
    this.#entries[slot] = undefined;
    this.#totalLength -= terms.length;
  }

  /** `words` gives each word of the query its weight. */
  search(words: ReadonlyMap<string, number>, limit: number, now: number): Hit[] {
    const scores = new Float32Array(this.#entries.length);
    const credit = new Float32Array(this.#entries.length);
    for (const [word, weight] of words) {
      const exact = this.#vocabulary.get(word);
      const alike = this.#vocabulary.alike(word);
      // A rare lookalike of a common word says no more than that word does.
      const ceiling = this.#rarity(exact?.memories ?? 0);
      if (exact) this.#score(exact, weight * ceiling, scores, credit);
      for (const [term, likeness] of alike) {
        const rarity = Math.min(ceiling, this.#rarity(term.memories));
        this.#score(term, weight * FRAGMENT_WEIGHT * likeness * rarity, scores, credit);
      }
      credit.fill(0);
    }
    return this.#best(scores, limit, now);
  }

  #rarity(memories: number): number {
    return Math.log(1 + (this.size - memories + 0.5) / (memories + 0.5));
  }

  /** `credit` is what each memory already got for this query word: only its best match counts. */
  #score({ slots }: Term, weight: number, scores: Float32Array, credit: Float32Array): void {
    const lengths = this.#lengths;
    const perWord = (K1 * B * this.size) / this.#totalLength;
    for (let i = 0; i < slots.length; ) {
      const slot = slots[i] as number;
      let count = 1;
      while (++i < slots.length && slots[i] === slot) count++;
      const score =
        (weight * count * (K1 + 1)) / (count + K1 * (1 - B) + perWord * (lengths[slot] as number));
      const gain = score - (credit[slot] as number);
      if (gain <= 0) continue;
      credit[slot] = score;
      scores[slot] = (scores[slot] as number) + gain;
    }
  }

  #best(scores: Float32Array, limit: number, now: number): Hit[] {
    const best = new Best(limit, byScore);
    for (let slot = 0; slot < scores.length; slot++) {
      const match = scores[slot] as number;
      if (match === 0 || match * MAX_WEIGHT < (best.last?.score ?? 0)) continue;
      const { memory, time } = this.#entries[slot] as Entry;
      best.offer({ memory, score: match * weightOf(memory, now - time) });
    }
    return best.sorted();
  }
}
