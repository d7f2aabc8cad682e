import { isUnspaced, runsOf, wordsOfRun } from '../words.ts';
import { topicsOfRun } from './topics.ts';

export interface Term {
  readonly word: string;
  readonly isTopic: boolean;
  /** The slots of the memories that hold the word, ascending, once for each time that it occurs. */
  readonly slots: number[];
  memories: number;
}

interface Lookalike {
  term: Term;
  /** The share of fragments that the two words have in common. */
  likeness: number;
  /** Near enough to be the same word, cut short, compounded or mistyped. */
  isClose: boolean;
}

const FRAGMENT_LENGTH = 4;
const LONGEST_FRAGMENTED = 24;
const MIN_LIKENESS = 0.15;
const CLOSE_LIKENESS = 0.5;

/** The words of all memories. Fragments are indexed once a word, not once a memory, which keeps them cheap. */
export class Vocabulary {
  readonly #terms = new Map<string, Term>();
  /** Stemming is most of the cost of indexing, and most runs have been seen before. */
  readonly #termsOfRun = new Map<string, Term[]>();
  readonly #termsWithFragment = new Map<string, Term[]>();

  /** A text's words and topics in order, with repeats. Those that are new are added. */
  intern(text: string): Term[] {
    const found: Term[] = [];
    for (const run of runsOf(text)) {
      let terms = this.#termsOfRun.get(run);
      if (!terms) {
        terms = [...wordsOfRun(run), ...topicsOfRun(run, 'memory')].map(
          (word) => this.#terms.get(word) ?? this.#add(word),
        );
        if (!isUnspaced(run)) this.#termsOfRun.set(run, terms);
      }
      for (const term of terms) found.push(term);
    }
    return found;
  }

  get(word: string): Term | undefined {
    return this.#terms.get(word);
  }

  /** Other terms that share fragments with a word: "auth" and "authent", "lint" and "eslint". */
  alike(word: string): Lookalike[] {
    if (isUnspaced(word))
      return (this.#termsWithFragment.get(word) ?? []).map((term) => ({ term, likeness: 1, isClose: true }));
    const fragments = fragmentsOf(word);
    const shared = new Map<Term, number>();
    for (const fragment of fragments) {
      for (const term of this.#termsWithFragment.get(fragment) ?? [])
        shared.set(term, (shared.get(term) ?? 0) + 1);
    }
    const found: Lookalike[] = [];
    for (const [term, count] of shared) {
      const likeness = (2 * count) / (fragments.length + term.word.length - 1);
      if (term.word === word || likeness < MIN_LIKENESS) continue;
      const isCutShort = count > 1 && (term.word.startsWith(word) || word.startsWith(term.word));
      found.push({
        term,
        likeness: Math.min(1, likeness),
        isClose: isCutShort || likeness >= CLOSE_LIKENESS,
      });
    }
    return found;
  }

  #add(word: string): Term {
    const term: Term = { word, isTopic: word.startsWith('#'), slots: [], memories: 0 };
    this.#terms.set(word, term);
    for (const fragment of fragmentsOf(word)) {
      const terms = this.#termsWithFragment.get(fragment);
      if (terms) terms.push(term);
      else this.#termsWithFragment.set(fragment, [term]);
    }
    return term;
  }
}

/** Numbers and hashes have none: nearly the same number is another number. */
function fragmentsOf(word: string): string[] {
  if (isUnspaced(word)) return [...word].filter((character) => character !== word);
  if (word.length > LONGEST_FRAGMENTED || /\d/.test(word)) return [];
  const padded = ` ${word} `;
  const fragments: string[] = [];
  for (let i = 0; i + FRAGMENT_LENGTH <= padded.length; i++)
    fragments.push(padded.slice(i, i + FRAGMENT_LENGTH));
  return fragments;
}
