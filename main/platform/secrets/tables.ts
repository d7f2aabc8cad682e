import { assignments } from './assignments.ts';
import type { Finding } from './detector.ts';
import { sentences } from './sentences.ts';
import { isWordLike, looksGenerated, looksMadeUp } from './values.ts';

const RULE = /^(?=.*\|)(?=.*-)[\s>|:-]+$/;
const CELL = /(?<=^|\|)(?:[^|\\]|\\.?)*/g;
/** What surrounds a name: "**Password** (staging):" */
const DECORATION = /[*`:：]|\([^()]*\)/g;
const MAX_LINE_LENGTH = 2_000;

/** In a Markdown table, a value is named by the head of its column or by the cell on its left. */
export function* tables(text: string): Iterable<Finding> {
  if (!text.includes('|')) return;
  const lines = [...text.matchAll(/.*\r?\n?/g)];
  let heads: string[] | undefined;
  for (const [at, { 0: line, index: lineStart }] of lines.entries()) {
    if (!line.includes('|')) heads = undefined;
    if (!line.includes('|') || line.length > MAX_LINE_LENGTH) continue;
    // The "|" that opens a row is optional, so it begins no column.
    const cells = [...line.replace(/^[\s>]*\|/, (edge) => ' '.repeat(edge.length)).matchAll(CELL)];
    for (const [column, { 0: cell, index }] of heads ? cells.entries() : []) {
      // The cell beside a name is more often its description, so a plain word there is no value.
      const left = looksMadeUp(cell.trim()) ? cells[column - 1]?.[0] : undefined;
      for (const name of [heads?.[column], left]) yield* name ? inCell(name, cell, lineStart + index) : [];
    }
    if (!heads && RULE.test(lines[at + 1]?.[0] ?? '')) heads = cells.map(([cell]) => cell);
  }
}

function* inCell(name: string, cell: string, cellStart: number): Iterable<Finding> {
  const label = `${name.replace(DECORATION, '').trim()}: `;
  const stated = label + cell.trim();
  const offset = cellStart + cell.search(/\S/) - label.length;
  for (const { kind, start, end } of [...assignments(stated), ...sentences(stated)]) {
    const value = stated.slice(start, end);
    // Design tokens and the names of stored secrets are listed in tables too.
    const isValue = kind === 'a password' || (looksGenerated(value, 12) && !isWordLike(value));
    if (start >= label.length && isValue) yield { kind, start: offset + start, end: offset + end };
  }
}
