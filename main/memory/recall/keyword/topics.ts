import { spellingsOf } from '../words.ts';
import { TOPIC_TABLE } from './topic-table.ts';

type Side = 'memory' | 'message';

const TOPICS_OF: Record<Side, ReadonlyMap<string, string[]>> = {
  memory: readTable((line) => line.replace(/\|.*/, '')),
  message: readTable((line) => line),
};

/** The topics that a run speaks of, each named by its place in the table. */
export function topicsOfRun(run: string, side: Side): string[] {
  const table = TOPICS_OF[side];
  return spellingsOf(run).flatMap(
    (word) => table.get(word) ?? uninflected(word).flatMap((form) => table.get(form) ?? []),
  );
}

/** Stems would be too coarse here: they make one word of "product" and "production", or "local" and "locale". */
function uninflected(word: string): string[] {
  const base = word.replace(/(?<=...)(?:ing|ed|es|s)$/, '');
  if (base === word) return [];
  return [...new Set([base, `${base}e`, base.replace(/i$/, 'y'), base.replace(/(.)\1$/, '$1')])];
}

function readTable(wordsOn: (line: string) => string): Map<string, string[]> {
  const topics = new Map<string, string[]>();
  for (const [place, line] of TOPIC_TABLE.trim().split('\n').entries()) {
    for (const word of wordsOn(line).match(/[^ |]+/g) ?? [])
      topics.set(word, [...(topics.get(word) ?? []), `#${place}`]);
  }
  return topics;
}
