import { isUnspaced, runsOf, spellingsOf, wordOf } from '../../text/words.ts';
import { FragmentIndex, fragmentsOf } from './fragment-index.ts';
import { topicsOf } from './topics.ts';

/** A word or a topic. */
export interface Term {
  readonly word: string;
  /** The slots of the memories that hold it, ascending, once for each time that it occurs. */
  slots: number[];
  memories: number;
}

interface Lookalike {
  term: Term;
  /** The share of fragments that the two words have in common. */
  likeness: number;
  /** Near enough to be the same word, cut short, compounded or mistyped. */
  isClose: boolean;
}

const MIN_LIKENESS = 0.15;
const CLOSE_LIKENESS = 0.5;
/** Numbers and hashes have no fragments: nearly the same number is another number. */
const HAS_FRAGMENTS = /^\D{2,24}$/;

/** The words of all memories. Fragments are indexed once a word, not once a memory, which keeps them cheap. */
export class Vocabulary {
  readonly #terms = new Map<string, Term>();
  /** Stemming is most of the cost of indexing, and most runs have been seen before. */
  readonly #termsOfRun = new Map<string, Term[]>();
  readonly #fragments = new FragmentIndex<Term>();
  readonly #pairsWithCharacter = new Map<string, Term[]>();

  /** Visits a text's words and topics, with repeats. Those that are new are added. */
  visit(text: string, visitor: (term: Term) => void): void {
    const runs = runsOf(text);
    for (let i = 0; i < runs.length; i++) {
      const run = runs[i] as string;
      const terms = this.#termsOfRun.get(run) ?? this.#learn(run);
      for (let j = 0; j < terms.length; j++) visitor(terms[j] as Term);
    }
  }

  get(word: string): Term | undefined {
    return this.#terms.get(word);
  }

  /** Other terms that share fragments with a word: "auth" and "authent", "lint" and "eslint". */
  alike(word: string): Lookalike[] {
    if (isUnspaced(word)) {
      return (this.#pairsWithCharacter.get(word) ?? []).map((term) => ({ term, likeness: 1, isClose: true }));
    }
    const fragments = HAS_FRAGMENTS.test(word) ? fragmentsOf(word) : [];
    const shared = new Map<Term, number>();
    for (const fragment of fragments) {
      for (const term of this.#fragments.holding(fragment)) shared.set(term, (shared.get(term) ?? 0) + 1);
    }
    const found: Lookalike[] = [];
    for (const [term, count] of shared) {
      const likeness = Math.min(1, (2 * count) / (fragments.length + term.word.length - 1));
      if (term.word === word || likeness < MIN_LIKENESS) continue;
      const isCutShort = count > 1 && (term.word.startsWith(word) || word.startsWith(term.word));
      found.push({ term, likeness, isClose: isCutShort || likeness >= CLOSE_LIKENESS });
    }
    return found;
  }

  #learn(run: string): Term[] {
    const terms: Term[] = [];
    for (const spelling of spellingsOf(run)) {
      const word = wordOf(spelling);
      if (word) terms.push(this.#terms.get(word) ?? this.#add(word));
      for (const topic of topicsOf(spelling, 'memory'))
        terms.push(this.#terms.get(topic) ?? this.#add(topic));
    }
    // A clause without spaces seldom comes twice. The copy is the exact size, where a grown array has room to spare.
    if (!isUnspaced(run)) this.#termsOfRun.set(run, terms.slice());
    return terms;
  }

  #add(word: string): Term {
    const term: Term = { word, slots: [], memories: 0 };
    this.#terms.set(word, term);
    if (isUnspaced(word)) {
      for (const character of new Set(word)) {
        const pairs = this.#pairsWithCharacter.get(character) ?? [];
        if (character !== word) pairs.push(term);
        this.#pairsWithCharacter.set(character, pairs);
      }
    } else if (HAS_FRAGMENTS.test(word)) {
      this.#fragments.add(term);
    }
    return term;
  }
}
