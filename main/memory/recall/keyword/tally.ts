import type { Term } from './vocabulary.ts';

/** BM25's two constants: how soon a repeated word stops counting, and how much length counts against a text. */
const K1 = 1.2;
const B = 0.5;
/** Among facts of a sentence or two the shorter is no likelier to be right, so length counts only past this. */
const FREE_MEAN_LENGTHS = 1.5;

export interface Weighed {
  term: Term;
  weight: number;
}

/** One query's BM25 scores, by slot. For each word of the query, only a memory's best match counts. */
export class Tally {
  readonly scores: Float32Array;
  readonly #lengths: readonly number[];
  readonly #meanLength: number;
  /** The last word that each memory matched, what it got for that, and how many it has matched. */
  readonly #lastWord: Uint16Array;
  readonly #credit: Float32Array;
  readonly #matched: Uint16Array;
  #word = 0;
  #mostMatched = 0;

  constructor(lengths: readonly number[], meanLength: number) {
    this.#lengths = lengths;
    this.#meanLength = meanLength || 1;
    this.scores = new Float32Array(lengths.length);
    this.#credit = new Float32Array(lengths.length);
    this.#lastWord = new Uint16Array(lengths.length);
    this.#matched = new Uint16Array(lengths.length);
  }

  /** Counts one word of the query, in any of its forms. With `matched`, it brings in no further memories. */
  count(forms: Weighed[], reach: 'all' | 'matched'): void {
    this.#word++;
    for (const form of forms) this.#add(form, reach === 'matched');
  }

  get isEmpty(): boolean {
    return this.#mostMatched === 0;
  }

  /** Whether one memory has matched every word so far. */
  someMatchAll(): boolean {
    return !this.isEmpty && this.#mostMatched === this.#word;
  }

  #add({ term: { slots }, weight }: Weighed, onlyToMatches: boolean): void {
    const [scores, credit, lastWord, lengths] = [this.scores, this.#credit, this.#lastWord, this.#lengths];
    for (let i = 0; i < slots.length; ) {
      const slot = slots[i] as number;
      let count = 1;
      while (++i < slots.length && slots[i] === slot) count++;
      if (onlyToMatches && scores[slot] === 0) continue;
      if (lastWord[slot] !== this.#word) {
        lastWord[slot] = this.#word;
        credit[slot] = 0;
        const matched = (this.#matched[slot] as number) + 1;
        this.#matched[slot] = matched;
        if (matched > this.#mostMatched) this.#mostMatched = matched;
      }
      const excess = Math.max(0, (lengths[slot] as number) / this.#meanLength - FREE_MEAN_LENGTHS);
      const score = (weight * count * (K1 + 1)) / (count + K1 * (1 + B * excess));
      if (score <= (credit[slot] as number)) continue;
      scores[slot] = (scores[slot] as number) + score - (credit[slot] as number);
      credit[slot] = score;
    }
  }
}
