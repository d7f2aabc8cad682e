import type { Memory, MemoryRef } from '../../../../shared/memory.ts';
import { Best } from '../best.ts';
import { searchableText } from '../memory-text.ts';
import type { Query } from '../query.ts';
import { byScore, type Hit, MAX_WEIGHT, weightOf } from '../ranking.ts';
import { Tally, type Weighed } from './tally.ts';
import { type Term, Vocabulary } from './vocabulary.ts';

/** What a match is worth beside one of a whole word. */
const FRAGMENT_WEIGHT = 0.7;
const TOPIC_WEIGHT = 0.4;
const LIGHT_WEIGHT = 0.3;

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
    let length = 0;
    for (const term of terms) {
      if (!term.isTopic) length++;
      if (term.slots.at(-1) !== slot) term.memories++;
      term.slots.push(slot);
    }
    this.#slots[memory.scope].set(memory.id, slot);
    this.#lengths.push(length);
    this.#totalLength += length;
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
    this.#totalLength -= this.#lengths[slot] as number;
  }

  search({ words, lightWords, topics }: Query, limit: number, now: number): Hit[] {
    const tally = new Tally(this.#lengths, this.#totalLength / this.size);
    const forms = words.map((word) => this.#formsOf(word));
    for (const { close } of forms) tally.count(close, 'all');
    // Looser evidence would be noise where a memory has every word that was asked for.
    const reach = tally.someMatchAll() ? 'matched' : 'all';
    const looseReach = tally.isEmpty ? 'matched' : reach;
    for (const { loose } of forms) tally.count(loose, looseReach);
    for (const topic of topics) tally.count(this.#weighed(topic, TOPIC_WEIGHT), reach);
    for (const word of lightWords) tally.count(this.#weighed(word, LIGHT_WEIGHT), 'matched');
    return this.#best(tally.scores, limit, now);
  }

  /** The word itself and its near forms, and apart from those, words that only share a fragment with it. */
  #formsOf(word: string): { close: Weighed[]; loose: Weighed[] } {
    const forms = { close: this.#weighed(word, 1), loose: [] as Weighed[] };
    // A rare lookalike of a common word says no more than that word does.
    const ceiling = forms.close[0]?.weight ?? Number.POSITIVE_INFINITY;
    for (const { term, likeness, isClose } of this.#vocabulary.alike(word)) {
      const weight = FRAGMENT_WEIGHT * likeness * Math.min(ceiling, this.#rarity(term));
      forms[isClose ? 'close' : 'loose'].push({ term, weight });
    }
    return forms;
  }

  #weighed(word: string, weight: number): Weighed[] {
    const term = this.#vocabulary.get(word);
    return term ? [{ term, weight: weight * this.#rarity(term) }] : [];
  }

  #rarity({ memories }: Term): number {
    return Math.log(1 + (this.size - memories + 0.5) / (memories + 0.5));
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
