import type { Term } from './vocabulary.ts';

/** BM25's two constants: how soon a repeated word stops counting, and how much length counts against a text. */
const K1 = 1.2;
const B = 0.5;
/** Among facts of a sentence or two the shorter is no likelier to be right, so length counts only past this. */
const FREE_MEAN_LENGTHS = 1.5;

export interface WeightedTerm {
  term: Term;
  weight: number;
}

/** A memory's row: its score, the last word that it matched, what it got for that, and how many it has matched. */
const SCORE = 0;
const LAST_WORD = 1;
const CREDIT = 2;
const MATCHED = 3;
const ROW = 4;

/**
 * The BM25 scores of one query at a time. For each of its words, only a memory's best match counts.
 * The rows are kept between queries, so that a query costs its matches and not the size of the store.
 */
export class QueryScores {
  /** The slots that have a score. */
  readonly matches: number[] = [];
  readonly #lengths: readonly number[];
  #rows = new Float32Array();
  #meanLength = 1;
  #word = 0;
  #mostMatched = 0;

  constructor(lengths: readonly number[]) {
    this.#lengths = lengths;
  }

  begin(meanLength: number): void {
    if (this.#rows.length < ROW * this.#lengths.length)
      this.#rows = new Float32Array(2 * ROW * this.#lengths.length);
    for (const slot of this.matches) {
      const row = ROW * slot;
      this.#rows[row + SCORE] = this.#rows[row + LAST_WORD] = this.#rows[row + MATCHED] = 0;
    }
    this.matches.length = 0;
    this.#meanLength = meanLength || 1;
    this.#word = 0;
    this.#mostMatched = 0;
  }

  /** Counts one word of the query, in any of its forms. With `matched`, it brings in no further memories. */
  count(forms: WeightedTerm[], reach: 'all' | 'matched'): void {
    this.#word++;
    for (const { term, weight } of forms) this.#add(term.slots, weight, reach === 'matched');
  }

  /** Whether one memory has matched every word so far. */
  someMatchAll(): boolean {
    return this.#word > 0 && this.#mostMatched === this.#word;
  }

  scoreOf(slot: number): number {
    return this.#rows[ROW * slot + SCORE] as number;
  }

  #add(slots: number[], weight: number, onlyToMatches: boolean): void {
    const rows = this.#rows;
    for (let i = 0; i < slots.length; ) {
      const slot = slots[i] as number;
      const row = ROW * slot;
      let count = 1;
      while (++i < slots.length && slots[i] === slot) count++;
      if (rows[row + MATCHED] === 0) {
        if (onlyToMatches) continue;
        this.matches.push(slot);
      }
      if (rows[row + LAST_WORD] !== this.#word) {
        const matched = (rows[row + MATCHED] as number) + 1;
        if (matched > this.#mostMatched) this.#mostMatched = matched;
        rows[row + MATCHED] = matched;
        rows[row + LAST_WORD] = this.#word;
        rows[row + CREDIT] = 0;
      }
      const excess = Math.max(0, (this.#lengths[slot] as number) / this.#meanLength - FREE_MEAN_LENGTHS);
      const score = (weight * count * (K1 + 1)) / (count + K1 * (1 + B * excess));
      const gain = score - (rows[row + CREDIT] as number);
      if (gain <= 0) continue;
      rows[row + SCORE] = (rows[row + SCORE] as number) + gain;
      rows[row + CREDIT] = score;
    }
  }
}
