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

/** BM25 over an inverted index. Adding a memory costs its own words, whatever the size of the index. */
export class KeywordIndex {
  readonly #vocabulary = new Vocabulary();
  readonly #slots = { project: new Map<string, number>(), personal: new Map<string, number>() };
  /** These three are by slot. A time is parsed when it is first needed. */
  readonly #memories: (Memory | undefined)[] = [];
  readonly #lengths: number[] = [];
  readonly #times: number[] = [];
  readonly #tally = new Tally(this.#lengths);
  #totalLength = 0;

  get size(): number {
    return this.#slots.project.size + this.#slots.personal.size;
  }

  put(memory: Memory): void {
    this.remove(memory);
    const slot = this.#memories.push(memory) - 1;
    let length = 0;
    this.#vocabulary.visit(searchableText(memory), (term) => {
      const { slots } = term;
      if (slots.length === 0 || slots[slots.length - 1] !== slot) term.memories++;
      // Most words are rare, and pushing onto an empty array reserves room for seventeen.
      if (slots.length === 0) term.slots = [slot];
      else slots.push(slot);
      length++;
    });
    this.#slots[memory.scope].set(memory.id, slot);
    this.#lengths.push(length);
    this.#times.push(Number.NaN);
    this.#totalLength += length;
  }

  remove({ scope, id }: MemoryRef): void {
    const slot = this.#slots[scope].get(id);
    if (slot === undefined) return;
    const terms = new Set<Term>();
    this.#vocabulary.visit(searchableText(this.#memories[slot] as Memory), (term) => terms.add(term));
    for (const term of terms) {
      const start = term.slots.indexOf(slot);
      let end = start;
      while (term.slots[end] === slot) end++;
      term.slots.splice(start, end - start);
      term.memories--;
    }
    this.#slots[scope].delete(id);
    this.#memories[slot] = undefined;
    this.#totalLength -= this.#lengths[slot] as number;
  }

  search({ words, lightWords, topics }: Query, limit: number, now: number): Hit[] {
    const tally = this.#tally;
    tally.begin(this.#totalLength / this.size);
    const forms = words.map((word) => this.#formsOf(word));
    for (const { close } of forms) tally.count(close, 'all');
    // Looser evidence would be noise where a memory has every word that was asked for.
    const reach = tally.someMatchAll() ? 'matched' : 'all';
    const looseReach = tally.matches.length === 0 ? 'matched' : reach;
    for (const { loose } of forms) tally.count(loose, looseReach);
    for (const topic of topics) tally.count(this.#weighed(topic, TOPIC_WEIGHT), reach);
    for (const word of lightWords) tally.count(this.#weighed(word, LIGHT_WEIGHT), 'matched');
    return this.#best(limit, now);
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

  #best(limit: number, now: number): Hit[] {
    const best = new Best(limit, byScore);
    const { matches } = this.#tally;
    for (let i = 0; i < matches.length; i++) {
      const slot = matches[i] as number;
      const match = this.#tally.scoreOf(slot);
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
