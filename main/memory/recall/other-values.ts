// Finds memories that say the same but for one value: "the dev port is 4100" and "the dev port is 4200".

import { groupBy } from '../../../shared/group-by.ts';
import type { Memory } from '../../../shared/memory.ts';
import { oncePer } from '../../platform/on-first-use.ts';
import { NEGATION } from '../text/cues.ts';
import { contentWords } from '../text/words.ts';

const MAX_LENGTH = 200;
/** More values than this are a list, such as the ports of twenty services, and no disagreement. */
const MAX_VALUES = 3;

const FILLER = /^(?:the|a|an|we|i|our|my|always|now|currently|please|should|must|user|team|project)$/;
/** What follows these at the end of a sentence is its value. */
const BEFORE_VALUE = /^(?:is|are|from|on|in|at|to|with|=)$/;
/** Tools and styles of which a project uses one. */
const RIVALS = [
  'npm pnpm yarn bun',
  'pip uv poetry pipenv',
  'jest vitest mocha',
  'tabs spaces',
  'maven gradle',
].map((names) => names.split(' '));

/** The sentence with a gap where its value stands, and that value. */
export const statedValueOf = oncePer(({ content }: Memory): { frame: string; value: string } | undefined => {
  if (content.length > MAX_LENGTH || NEGATION.test(content)) return undefined;
  const words = content
    .toLowerCase()
    .replace(/[.!。]\s*$/, '')
    .split(/\s+/)
    .filter((word) => !FILLER.test(word));
  const last = words.length - 1;
  const rivalsOf = (word = ''): string[] | undefined =>
    RIVALS.find((names) => names.includes(word.replaceAll('`', '')));
  const gap = [
    words.findIndex((word) => rivalsOf(word)),
    // A number, with at most a unit after it.
    words.findIndex((word, index) => index >= Math.max(1, last - 1) && /^v?\d/.test(word)),
    BEFORE_VALUE.test(words[last - 1] ?? '') && (last > 2 || words[last - 1] === 'from') ? last : -1,
  ].find((index) => index >= 0);
  if (gap === undefined) return undefined;
  const around = words.map((word, index) =>
    index === gap ? `<${rivalsOf(word)?.[0] ?? ''}>` : contentWords(word).join('') || word,
  );
  return { frame: around.join(' '), value: words[gap]?.replaceAll('`', '') ?? '' };
});

/** Gives, for a memory, those of `others` that give another value for the same thing. */
export function otherValues(others: readonly Memory[]): (memory: Memory) => Memory[] {
  const byFrame = groupBy(others, (other) => statedValueOf(other)?.frame);
  return (memory) => {
    const statement = statedValueOf(memory);
    const alike = (statement && byFrame.get(statement.frame)) ?? [];
    return alike.length > MAX_VALUES
      ? []
      : alike.filter((other) => statedValueOf(other)?.value !== statement?.value);
  };
}
