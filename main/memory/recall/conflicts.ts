// Tells when two memories say the opposite about the same thing. It goes by words, so it finds "always" against
// "never" and "A, not B" against "B, not A", and, with other-values.ts, two values for one thing.
// A conflict is only ever pointed out.

import { type Memory, refKey } from '../../../shared/memory.ts';
import { oncePer } from '../../platform/on-first-use.ts';
import { COMPARED_LENGTH, overlap, topicWords } from '../text/key-words.ts';
import { stanceOf } from '../text/stance.ts';
import { wordSet } from '../text/words.ts';
import { otherValues } from './other-values.ts';
import type { KeptBoth } from './types.ts';

/** The share of words that two memories need in common to be about the same thing. */
export const SAME_SUBJECT = 0.75;

/** These say which side a memory takes, not what it is about. */
const FOR_OR_AGAINST = wordSet('allow enable include avoid ban dont forbid rather without 禁止 避免');
/** "Disable strict mode" is read as "no strict mode". */
const TURNS_OFF = /\b(?:disable|disallow|prohibit|exclude|omit)s?\b/gi;
/** So is "strict mode is not allowed", where the negation comes after its subject. */
const RULED_OUT =
  /(?<=^|[,;:.\n])([^,;:.\n]{1,200}) (?:is|are) (?:(?:not|never) (?:allowed|permitted|used)|forbidden|banned|prohibited|disabled|(?:turned )?off)\b/gi;
/** "Never push without tests" is for tests, and not against pushing. */
const DOUBLE_NEGATIVE = /\b(?:never|not|no|\w+n['’]t)\b[^.;\n]{0,200}\b(without|unless|until|before)\b/i;
const ORDER = /\b(?:before|after)\b/gi;

interface Position {
  /** The subject's words that the memory only ever turns down. */
  against: Set<string>;
  /** "before" or "after", in a text that has one of them once. "Never … before" counts as "after". */
  order: string | undefined;
}

const withPlainNegations = ({ content }: Memory): string =>
  content.slice(0, COMPARED_LENGTH).replace(RULED_OUT, ' no $1').replace(TURNS_OFF, 'no');

/** Read only for memories that share a subject, which few do. */
const positionOf = oncePer((memory: Memory): Position => {
  const [text, subject] = [withPlainNegations(memory), subjectOf(memory)];
  const { affirmed, denied, rejected } = stanceOf(text);
  const secondNegative = DOUBLE_NEGATIVE.exec(text)?.[1]?.toLowerCase();
  const turnedDown = secondNegative ? [] : [...denied, ...rejected];
  const against = new Set(turnedDown.filter((word) => subject.has(word) && !affirmed.has(word)));
  const orders = secondNegative === 'before' ? ['after'] : denied.size > 0 ? null : text.match(ORDER);
  return { against, order: orders?.length === 1 ? orders[0]?.toLowerCase() : undefined };
});

/** What a memory is about, whether it is for or against. */
export const subjectOf = oncePer((memory: Memory): Set<string> => {
  const subject = topicWords(withPlainNegations(memory));
  for (const word of FOR_OR_AGAINST) subject.delete(word);
  return subject;
});

/** A memory about the same thing must hold one of these words, so no other needs comparing. */
export function rarestWords(memory: Memory, frequencyOf: (word: string) => number): string[] {
  const words = subjectOf(memory);
  const leastShared = Math.ceil((words.size * SAME_SUBJECT) / (2 - SAME_SUBJECT));
  return [...words]
    .sort((a, b) => frequencyOf(a) - frequencyOf(b) || (a < b ? -1 : 1))
    .slice(0, words.size - leastShared + 1);
}

export function inConflict(one: Memory, other: Memory): boolean {
  const [subject, otherSubject] = [subjectOf(one), subjectOf(other)];
  if (overlap(subject, otherSubject) < SAME_SUBJECT) return false;
  const [a, b] = [positionOf(one), positionOf(other)];
  // "Migrate before deploying" and "deploy after migrating" agree, so the other words must stand in one order.
  if (a.order && b.order && a.order !== b.order) return [...subject].join() === [...otherSubject].join();
  const shared = [...subject].filter((word) => otherSubject.has(word));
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
    for (const word of subjectOf(other)) if (!holders.get(word)?.push(other)) holders.set(word, [other]);
  }
  const withOtherValue = otherValues(others);
  return (memory) => {
    const words = rarestWords(memory, (word) => holders.get(word)?.length ?? 0);
    const opposite = [...new Set(words.flatMap((word) => holders.get(word) ?? []))].filter(
      (other) => other !== memory && inConflict(memory, other),
    );
    const dates = [...opposite, ...withOtherValue(memory)]
      .filter((other) => refKey(other) !== refKey(memory) && !keptBoth?.(memory, other))
      .map(({ updatedAt }) => updatedAt);
    if (dates.length === 0) return undefined;
    if (dates.some((date) => date > memory.updatedAt)) return 'conflicts with a newer memory';
    return dates.includes(memory.updatedAt)
      ? 'conflicts with a memory of the same date'
      : 'newer than a memory that it conflicts with';
  };
}
