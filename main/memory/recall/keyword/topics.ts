import { TOPIC_TABLE } from './topic-table.ts';

const LINES = TOPIC_TABLE.trim().split('\n');
const MEMORY_LINES = LINES.map((line) => line.replace(/\|.*/, ''));
const TOPICS_OF = { memory: readTable(MEMORY_LINES), message: readTable(LINES) };
const ENDING = /(?:ing|ed|es|s)$/;
const SHORTEST_BASE = 3;
const NONE: readonly string[] = [];

/** The topics of a word in lower case, each named by its place in the table. */
export function topicsOf(word: string, side: keyof typeof TOPICS_OF): readonly string[] {
  const table = TOPICS_OF[side];
  const topics = table.get(word);
  if (topics || !ENDING.test(word)) return topics ?? NONE;
  // Stems would be too coarse here: they make one word of "product" and "production", or "local" and "locale".
  const base = word.replace(ENDING, '');
  if (base.length < SHORTEST_BASE) return NONE;
  const respelt = base.endsWith('i') ? `${base.slice(0, -1)}y` : base.replace(/(.)\1$/, '$1');
  return table.get(base) ?? table.get(`${base}e`) ?? table.get(respelt) ?? NONE;
}

/** The words that put a memory under a topic, without their endings. */
export function wordsUnder(topic: string): string[] {
  return MEMORY_LINES[Number(topic.slice(1))]?.match(/\S+/g) ?? [];
}

function readTable(lines: string[]): ReadonlyMap<string, string[]> {
  const topics = new Map<string, string[]>();
  for (const [place, line] of lines.entries()) {
    const topic = [`#${place}`];
    for (const word of line.match(/[^ |]+/g) ?? [])
      topics.set(word, topics.get(word)?.concat(topic) ?? topic);
  }
  return topics;
}
