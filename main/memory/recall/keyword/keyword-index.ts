import type { Memory, MemoryRef } from '../../../../shared/memory.ts';
import { searchableText } from '../memory-text.ts';
import type { Query } from '../query.ts';
import { byScore, type Hit, MAX_WEIGHT, weightOf } from '../ranking.ts';
import { TopItems } from '../top-items.ts';
import { QueryScores, type WeightedTerm } from './query-scores.ts';
import { type Term, Vocabulary } from './vocabulary.ts';

/** What a match is worth beside one of a whole word. */
const FRAGMENT_WEIGHT = 0.7;
const TOPIC_WEIGHT = 0.4;
const LIGHT_WEIGHT = 0.3;

/** BM25 over an inverted index. Adding a memory costs its own words, whatever the size of the index. */
export class KeywordIndex {
  readonly #vocabulary = new Vocabulary();
  readonly #slots = { project: new Map<string, number>(), personal: new Map<string, number>() };
  /** A memory's slot is its position in these three arrays. A time is parsed when it is first needed. */
  readonly #memories: (Memory | undefined)[] = [];
  readonly #lengths: number[] = [];
  readonly #times: number[] = [];
  readonly #scores = new QueryScores(this.#lengths);
  #totalLength = 0;

  get size(): number {
    return this.#slots.project.size + this.#slots.personal.size;
  }

  put(memory: Memory): void {
    this.remove(memory);
    const slot = this.#memories.push(memory) - 1;
    const length = this.#vocabulary.add(searchableText(memory), slot);
    this.#slots[memory.scope].set(memory.id, slot);
    this.#lengths.push(length);
    this.#times.push(Number.NaN);
    this.#totalLength += length;
  }

  remove({ scope, id }: MemoryRef): void {
    const slot = this.#slots[scope].get(id);
    if (slot === undefined) return;
    this.#vocabulary.remove(searchableText(this.#memories[slot] as Memory), slot);
    this.#slots[scope].delete(id);
    this.#memories[slot] = undefined;
    this.#totalLength -= this.#lengths[slot] as number;
  }

  search({ words, lightWords, topics }: Query, limit: number, now: number): Hit[] {
    const scores = this.#scores;
    scores.begin(this.#totalLength / this.size);
    const forms = words.map((word) => this.#formsOf(word));
    for (const { close } of forms) scores.count(close, 'all');
    // Once a memory has every word of the query, topics and fragments only reorder the matches and add none.
    const reach = scores.someMatchAll() ? 'matched' : 'all';
    const looseReach = scores.matches.length === 0 ? 'matched' : reach;
    for (const { loose } of forms) scores.count(loose, looseReach);
    for (const topic of topics) scores.count(this.#weighted(topic, TOPIC_WEIGHT), reach);
    for (const word of lightWords) scores.count(this.#weighted(word, LIGHT_WEIGHT), 'matched');
    return this.#best(limit, now);
  }

  /** The word itself and its near forms, and apart from those, words that only share a fragment with it. */
  #formsOf(word: string): { close: WeightedTerm[]; loose: WeightedTerm[] } {
    const forms = { close: this.#weighted(word, 1), loose: [] as WeightedTerm[] };
    // A rare word that resembles the query's word must not score higher than that word itself.
    const ceiling = forms.close[0]?.weight ?? Number.POSITIVE_INFINITY;
    for (const { term, likeness, isClose } of this.#vocabulary.alike(word)) {
      const weight = FRAGMENT_WEIGHT * likeness * Math.min(ceiling, this.#rarity(term));
      forms[isClose ? 'close' : 'loose'].push({ term, weight });
    }
    return forms;
  }

  #weighted(word: string, weight: number): WeightedTerm[] {
    const term = this.#vocabulary.get(word);
    return term ? [{ term, weight: weight * this.#rarity(term) }] : [];
  }

  #rarity({ memories }: Term): number {
    return Math.log(1 + (this.size - memories + 0.5) / (memories + 0.5));
  }

  #best(limit: number, now: number): Hit[] {
    const best = new TopItems(limit, byScore);
    const { matches } = this.#scores;
    for (let i = 0; i < matches.length; i++) {
      const slot = matches[i] as number;
      const match = this.#scores.scoreOf(slot);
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
