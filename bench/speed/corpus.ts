import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_IMPORTANCE } from '../../main/memory/store/checks.ts';
import { renderFact } from '../../main/memory/store/files/fact-writing.ts';
import { labelsOf } from '../../main/memory/store/wording.ts';
import type { Guard } from '../../shared/guard.ts';
import { MEMORY_TYPES } from '../../shared/memory.ts';

interface Sample {
  sets: { facts: { text: string }[]; queries: { text: string }[] }[];
}

const SYLLABLES = [...'bcdfgklmnprstvz'].flatMap((consonant) =>
  [...'aeiou'].map((vowel) => consonant + vowel),
);
const VOCABULARY_SIZE = 30_000;

const sets = ['recall-coding', 'recall-coding-tuning'].flatMap(
  (name) =>
    (JSON.parse(readFileSync(join(import.meta.dirname, '../fixtures', `${name}.json`), 'utf8')) as Sample)
      .sets,
);

/** What developers type, as in the recall benchmark. */
export const MESSAGES = sets.flatMap(({ queries }) => queries.map(({ text }) => text));

/** Facts of 10 to 20 words, drawn by Zipf's law from real words and then a long tail of invented ones. */
export function inventFacts(count: number, seed: number): string[] {
  let state = seed;
  const random = (): number => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
  const real = realWordsByFrequency();
  const word = (): string => {
    const rank = Math.floor(VOCABULARY_SIZE ** random()) - 1;
    const syllables = [rank * 31, rank / 3, rank / 225].map(
      (n) => SYLLABLES[Math.floor(n) % SYLLABLES.length],
    );
    return real[rank] ?? syllables.join('');
  };
  return Array.from(
    { length: count },
    () => `${Array.from({ length: 10 + random() * 11 }, word).join(' ')}.`,
  );
}

function realWordsByFrequency(): string[] {
  const texts = [...sets.flatMap(({ facts }) => facts.map(({ text }) => text)), ...MESSAGES];
  const counts = new Map<string, number>();
  for (const word of texts.join(' ').match(/[A-Za-z]+/g) ?? []) counts.set(word, (counts.get(word) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
}

/** Writes the files directly: saving 100,000 facts durably, one by one, would take most of the run. */
export function writeStore(dir: string, facts: string[], guardOf?: (index: number) => Guard): void {
  mkdirSync(dir, { recursive: true });
  const lines = facts.map((content, i) => {
    const { title, summary } = labelsOf(content);
    const createdAt = new Date(Date.now() - (facts.length - i) * 60_000).toISOString();
    const text = renderFact({
      ...{ id: `fact-${i}`, title, summary, content, createdAt, updatedAt: createdAt },
      ...{ tags: [], importance: DEFAULT_IMPORTANCE, pinned: false },
      type: MEMORY_TYPES[i % MEMORY_TYPES.length] ?? 'project',
      source: 'user',
      guard: guardOf?.(i),
    });
    writeFileSync(join(dir, `fact-${i}.md`), text);
    return `- [${title}](fact-${i}.md) — ${summary}\n`;
  });
  writeFileSync(join(dir, 'MEMORY.md'), lines.join(''));
}
