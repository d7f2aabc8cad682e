import { cutToStems } from '../../text/words.ts';
import type { Query } from '../query.ts';
import { fragmentsOf } from './fragment-index.ts';
import { QueryScores, type WeightedTerm } from './query-scores.ts';
import { wordsUnder } from './topics.ts';
import { type Term, Vocabulary } from './vocabulary.ts';

/** What a match is worth beside one of a whole word. */
const FRAGMENT_WEIGHT = 0.7;
const TOPIC_WEIGHT = 0.4;
const LIGHT_WEIGHT = 0.3;

/** BM25 over an inverted index. Adding a text costs its own words, whatever the size of the index. */
export class TextIndex {
  size = 0;
  readonly #vocabulary = new Vocabulary();
  readonly #cut: (text: string) => string;
  /** In UTF-8 bytes, which are known without reading the words, and weigh English and Chinese much alike. */
  readonly #lengths: number[] = [];
  readonly #scores = new QueryScores(this.#lengths);
  #totalLength = 0;

  /** With `only`, it answers no other query, and is spared the words that this one cannot match. */
  constructor(only?: Query) {
    this.#cut = only ? cutToStems(piecesOf(only)) : (text) => text;
  }

  /** Returns the text's slot. Slots count up from 0, and none is used twice. */
  add(text: string): number {
    const length = Buffer.byteLength(text);
    this.#vocabulary.add(this.#cut(text), this.#lengths.length);
    this.size++;
    this.#totalLength += length;
    return this.#lengths.push(length) - 1;
  }

  remove(text: string, slot: number): void {
    this.#vocabulary.remove(this.#cut(text), slot);
    this.size--;
    this.#totalLength -= this.#lengths[slot] as number;
  }

  /** The result holds until the next call. */
  score({ words, lightWords, topics }: Query): QueryScores {
    const scores = this.#scores;
    scores.begin(this.#totalLength / this.size);
    const forms = words.map((word) => this.#formsOf(word));
    for (const { close } of forms) scores.count(close, 'all');
    // Once a text has every word of the query, topics and fragments only reorder the matches and add none.
    const reach = scores.someMatchAll() ? 'matched' : 'all';
    const looseReach = scores.matches.length === 0 ? 'matched' : reach;
    for (const { loose } of forms) scores.count(loose, looseReach);
    for (const topic of topics) scores.count(this.#weighted(topic, TOPIC_WEIGHT), reach);
    for (const word of lightWords) scores.count(this.#weighted(word, LIGHT_WEIGHT), 'matched');
    return scores;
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
}

/** A word matches the query only if it holds one of these. */
function piecesOf({ words, lightWords, topics }: Query): string[] {
  const fragments = words.flatMap(fragmentsOf).map((fragment) => fragment.trim());
  return [...words, ...fragments, ...lightWords, ...topics.flatMap(wordsUnder)];
}
