import { estimateTokens } from '../../../shared/tokens.ts';
import { contentWords } from '../text/words.ts';

const CUT = '[…]';
const CUT_TOKENS = 2 * estimateTokens(`${CUT} `);
const PASSAGE = /[^\n]{1,240}?(?:[.!?]\s|[。！？]|$)|[^\n]{1,240}/gmu;

/** The text if it fits. Otherwise as much as does, from the passage that shares the most with `focus`. */
export function excerpt(text: string, maxTokens: number, focus: string): string {
  if (estimateTokens(text) <= maxTokens) return text;
  const room = maxTokens - CUT_TOKENS;
  const passage = bestPassage(text, focus);
  const start = estimateTokens(text.slice(0, passage.end)) <= room ? 0 : passage.start;
  const shown = longestStart(text.slice(start), room);
  const isCut = start + shown.length < text.length;
  return `${start > 0 ? `${CUT} ` : ''}${shown.trim()}${isCut ? ` ${CUT}` : ''}`;
}

/** Stems that can be looked for in a text as it is written: "library" gives "librar", and not "librari". */
export function literalStems(query: string): string[] {
  return [...new Set(contentWords(query))].map((stem) => stem.replace(/(?<=...)i$/, ''));
}

function bestPassage(text: string, focus: string): { start: number; end: number } {
  const passages = [...text.matchAll(PASSAGE)].map(({ 0: passage, index }) => ({
    start: index,
    end: index + passage.length,
    lower: passage.toLowerCase(),
    score: 0,
  }));
  for (const stem of literalStems(focus)) {
    const holders = passages.filter(({ lower }) => lower.includes(stem));
    for (const holder of holders) holder.score += 1 / holders.length;
  }
  return (
    passages.toSorted((a, b) => b.score - a.score).find(({ score }) => score > 0) ?? { start: 0, end: 0 }
  );
}

function longestStart(text: string, maxTokens: number): string {
  let [fits, tooLong] = [0, text.length + 1];
  while (tooLong - fits > 1) {
    const middle = (fits + tooLong) >> 1;
    if (estimateTokens(text.slice(0, middle)) <= maxTokens) fits = middle;
    else tooLong = middle;
  }
  return text.slice(0, fits).replace(/[\ud800-\udbff]$/, '');
}
