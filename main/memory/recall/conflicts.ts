// Tells when two memories say the opposite about the same thing. It goes by words, so it finds "always" against
// "never" and "A, not B" against "B, not A", and not two different values. A conflict is only ever pointed out.
import { type Memory, refKey } from '../../../shared/memory.ts';
import { NEGATION } from '../text/cues.ts';
import { contentWords } from '../text/words.ts';
import { COMPARED_LENGTH, overlap, topicWords } from './overlap.ts';
import type { KeptBoth } from './types.ts';

/** The share of words that two memories need in common to be about the same thing. */
export const SAME_SUBJECT = 0.75;

const AGAINST = new RegExp(
  `${NEGATION.source}|\\b(?:without|disable[ds]?|disallow\\w*|prohibit\\w*)\\b|而非`,
  'i',
);
const FOR_OR_AGAINST: ReadonlySet<string> = new Set(
  contentWords(
    'allow enable avoid ban disable disallow dont forbid forbidden prohibit rather without 禁止 避免',
  ),
);
const CLAUSE_END = /[,;:，；：。\n]|[.!?]\s|\bbut\b|但/i;
/** What is turned down in "pnpm instead of npm" or "pnpm not npm", but not in "npm is not used". */
const ALTERNATIVE =
  /(?=\b(?:instead of|rather than|without)\b|而不是|而非)|(?<!\b(?:is|are|was|were|do|does|must|should|will|may|can) )(?=\bnot\b)/i;
/** "tabs over spaces", in a text that says "prefer". */
const PREFERRED_OVER = /(?<=\b(?:prefers?|favou?rs?) [^,;]{1,80} )over\b/gi;
/** "Never push without tests" is for tests, and not against pushing. */
const DOUBLE_NEGATIVE = /\b(?:never|not|no|\w+n['’]t)\b[^.;\n]{0,200}\b(?:without|unless|until|before)\b/i;
const ORDER = /\b(?:before|after)\b/gi;

interface Stance {
  subject: Set<string>;
  /** The subject's words that stand only in clauses that turn something down. */
  against: Set<string>;
  /** "before" or "after", in a text that has one of them once. */
  order: string | undefined;
}

const stances = new WeakMap<Memory, Stance>();

function stanceOf(memory: Memory): Stance {
  const known = stances.get(memory);
  if (known) return known;
  const text = memory.content.slice(0, COMPARED_LENGTH).replace(PREFERRED_OVER, 'instead of');
  const subject = topicWords(text);
  for (const word of FOR_OR_AGAINST) subject.delete(word);
  const isPlain = !AGAINST.test(text) || DOUBLE_NEGATIVE.test(text);
  const clauses = isPlain ? [] : text.split(CLAUSE_END).flatMap((clause) => clause.split(ALTERNATIVE));
  const wordsWhere = (isAgainst: boolean): string[] =>
    clauses.filter((clause) => AGAINST.test(clause) === isAgainst).flatMap(contentWords);
  const affirmed = new Set(wordsWhere(false));
  const against = new Set(wordsWhere(true).filter((word) => subject.has(word) && !affirmed.has(word)));
  const orders = AGAINST.test(text) ? null : text.match(ORDER);
  const stance = { subject, against, order: orders?.length === 1 ? orders[0].toLowerCase() : undefined };
  stances.set(memory, stance);
  return stance;
}

/** What a memory is about, whether it is for or against. */
export function subjectOf(memory: Memory): Set<string> {
  return stanceOf(memory).subject;
}

/** A memory about the same thing must hold one of these words, so no other needs comparing. */
export function rarestWords(memory: Memory, frequencyOf: (word: string) => number): string[] {
  const words = subjectOf(memory);
  const leastShared = Math.ceil((words.size * SAME_SUBJECT) / (2 - SAME_SUBJECT));
  return [...words]
    .sort((a, b) => frequencyOf(a) - frequencyOf(b) || (a < b ? -1 : 1))
    .slice(0, words.size - leastShared + 1);
}

export function inConflict(one: Memory, other: Memory): boolean {
  const [a, b] = [stanceOf(one), stanceOf(other)];
  if (overlap(a.subject, b.subject) < SAME_SUBJECT) return false;
  // "Migrate before deploying" and "deploy after migrating" agree, so the other words must stand in one order.
  if (a.order && b.order && a.order !== b.order) return [...a.subject].join() === [...b.subject].join();
  const shared = [...a.subject].filter((word) => b.subject.has(word));
  const onlyA = shared.filter((word) => a.against.has(word) && !b.against.has(word)).length;
  const onlyB = shared.filter((word) => b.against.has(word) && !a.against.has(word)).length;
  if (a.against.size === 0 || b.against.size === 0) return onlyA + onlyB > 0;
  // When both turn something down, one word that falls on another side of a comma proves nothing.
  return (onlyA > 0 && onlyB > 0) || 2 * (onlyA + onlyB) > shared.length;
}

/** Gives the prompt's warning for a memory that conflicts with one of `others`, unless the user keeps both. */
export function conflictWarnings(
  others: readonly Memory[],
  keptBoth: KeptBoth | undefined,
): (memory: Memory) => string | undefined {
  const holders = new Map<string, Memory[]>();
  for (const other of others) {
    for (const word of subjectOf(other)) {
      const known = holders.get(word);
      if (known) known.push(other);
      else holders.set(word, [other]);
    }
  }
  return (memory) => {
    const words = rarestWords(memory, (word) => holders.get(word)?.length ?? 0);
    const dates = [...new Set(words.flatMap((word) => holders.get(word) ?? []))]
      .filter((other) => other !== memory && inConflict(memory, other) && refKey(other) !== refKey(memory))
      .filter((other) => !keptBoth?.(memory, other))
      .map(({ updatedAt }) => updatedAt);
    if (dates.length === 0) return undefined;
    if (dates.some((date) => date > memory.updatedAt)) return 'conflicts with a newer memory';
    return dates.includes(memory.updatedAt)
      ? 'conflicts with a memory of the same date'
      : 'newer than a memory that it conflicts with';
  };
}
