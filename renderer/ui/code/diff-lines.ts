import type { Spans } from './highlight.worker.ts';

export interface DiffLine {
  kind: 'added' | 'removed' | 'context' | 'hunk';
  /** Without the leading `+`, `-` or space. */
  text: string;
  oldNumber?: number;
  newNumber?: number;
}

/** One file's unified diff, from its first hunk on. The language is the file's extension, or else its name. */
export function parseDiff(diff: string): { language: string; lines: DiffLine[] } {
  const start = diff.search(/^@@/m);
  if (start < 0) return { language: '', lines: [] };
  const names = diff.slice(0, start).match(/^(?:---|\+\+\+) (?!\/dev\/null).*$/gm);
  const language =
    names
      ?.at(-1)
      ?.match(/(\w+)\W*$/)?.[1]
      ?.toLowerCase() ?? '';

  let [oldNumber, newNumber] = [0, 0];
  const rows = diff
    .slice(start)
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  const lines = rows.map((row): DiffLine => {
    const text = row.slice(1);
    if (row.startsWith('+')) return { kind: 'added', text, newNumber: newNumber++ };
    if (row.startsWith('-')) return { kind: 'removed', text, oldNumber: oldNumber++ };
    if (!/^[@\\]/.test(row)) return { kind: 'context', text, oldNumber: oldNumber++, newNumber: newNumber++ };
    const range = /^@@ -(\d+)\S* \+(\d+)/.exec(row);
    if (range) [oldNumber, newNumber] = [Number(range[1]), Number(range[2])];
    return { kind: 'hunk', text: row };
  });
  return { language, lines };
}

/** The spans of each whole line. The last one is left out, since the colouring may have stopped inside it. */
export function spansByLine(spans: Spans): Spans[] {
  const lines: Spans[] = [[]];
  for (const { text, className } of spans) {
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) lines.push([]);
      if (piece) lines.at(-1)?.push({ text: piece, className });
    }
  }
  return lines.slice(0, -1);
}
