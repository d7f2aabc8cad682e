import { isUnspaced, runsOf, spellingsOf, wordOf } from '../../text/words.ts';
import { FragmentIndex, fragmentsOf } from './fragment-index.ts';
import { topicsOf } from './topics.ts';

/** A word or a topic. */
export interface Term {
  readonly word: string;
  /** The slots of the memories that hold it, ascending, once for each time that it occurs. */
  slots: number[];
  memories: number;
  /** Its newest entry in the log of occurrences that `slots` does not have yet, or 0. */
  logged: number;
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

const NO_SLOTS: number[] = [];

/** The words of all memories. Fragments are indexed once a word, not once a memory, which keeps them cheap. */
export class Vocabulary {
  readonly #terms = new Map<string, Term>();
  /** Stemming is most of the cost of indexing, and most runs have been seen before. */
  readonly #placeOfRun = new Map<string, number>();
  /** Each run's terms, from its place up to the next gap. An array for each run was slower to build and to read. */
  readonly #runTerms: (Term | undefined)[] = [];
  readonly #fragments = new FragmentIndex<Term>();
  readonly #pairsWithCharacter = new Map<string, Term[]>();
  /**
   * Pairs of a slot and the same term's previous entry. Growing an array for each term took a quarter of a cold
   * index, and most terms are never asked for. So a term collects its slots from here when it first is.
   */
  readonly #log: number[] = [0];

  /** Notes a text's words and topics under a slot that is higher than all before. */
  add(text: string, slot: number): void {
    const runs = runsOf(text);
    for (let i = 0; i < runs.length; i++) {
      let at = this.#placeOf(runs[i] as string);
      for (let term = this.#runTerms[at]; term; term = this.#runTerms[++at])
        term.logged = this.#log.push(slot, term.logged) - 2;
    }
  }

  remove(text: string, slot: number): void {
    const places = runsOf(text).map((run) => this.#placeOf(run));
    const terms = places.flatMap(
      (at) => this.#runTerms.slice(at, this.#runTerms.indexOf(undefined, at)) as Term[],
    );
    for (const term of new Set(terms)) {
      const { slots } = this.#collected(term);
      const start = slots.indexOf(slot);
      slots.splice(start, slots.lastIndexOf(slot) + 1 - start);
      term.memories--;
    }
  }

  get(word: string): Term | undefined {
    const term = this.#terms.get(word);
    return term && this.#collected(term);
  }

  /** Other terms that share fragments with a word: "auth" and "authent", "lint" and "eslint". */
  alike(word: string): Lookalike[] {
    if (isUnspaced(word)) {
      const pairs = this.#pairsWithCharacter.get(word) ?? [];
      return pairs.map((term) => ({ term: this.#collected(term), likeness: 1, isClose: true }));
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
      found.push({
        term: this.#collected(term),
        likeness,
        isClose: isCutShort || likeness >= CLOSE_LIKENESS,
      });
    }
    return found;
  }

  #collected(term: Term): Term {
    if (term.logged === 0) return term;
    const slots: number[] = [];
    for (; term.logged !== 0; term.logged = this.#log[term.logged + 1] as number) {
      const slot = this.#log[term.logged] as number;
      if (slot !== slots.at(-1)) term.memories++;
      slots.push(slot);
    }
    term.slots = term.slots.concat(slots.reverse());
    return term;
  }

  #placeOf(run: string): number {
    return this.#placeOfRun.get(run) ?? this.#learn(run);
  }

  #learn(run: string): number {
    const terms = this.#runTerms;
    const place = terms.length;
    for (const spelling of spellingsOf(run)) {
      const word = wordOf(spelling);
      if (word) terms.push(this.#terms.get(word) ?? this.#newTerm(word));
      for (const topic of topicsOf(spelling, 'memory'))
        terms.push(this.#terms.get(topic) ?? this.#newTerm(topic));
    }
    terms.push(undefined);
    // A clause without spaces seldom comes twice.
    if (!isUnspaced(run)) this.#placeOfRun.set(run, place);
    return place;
  }

  #newTerm(word: string): Term {
    const term: Term = { word, slots: NO_SLOTS, memories: 0, logged: 0 };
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
