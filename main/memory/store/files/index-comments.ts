// HTML comments in MEMORY.md. A `<!--` that nothing closes is ordinary text, so it hides none of the notes after it.

interface Position {
  line: number;
  column: number;
}

/** A mark between backticks is being talked about. */
const MARK = /<!--(?!(?<=`<!--)`)|-->/g;
const STARTS_BLOCK = /^\s*(?:$|#|[-*+•]\s|\d{1,9}[.)]\s)/;

/** Splits each line into what is shown and what is comment. Ask for the lines in order. */
export function commentReader(lines: readonly string[]): (at: number) => { shown: string; hidden: string } {
  let ends: Map<string, Position> | undefined;
  let openUntil: Position | undefined;
  return (at) => {
    const line = (lines[at] ?? '').trimEnd();
    if (!openUntil && !line.includes('<!--')) return { shown: line, hidden: '' };
    ends ??= commentEnds(lines);
    let [shown, hidden] = ['', ''];
    for (let from = 0; from < line.length; ) {
      openUntil ??= ends.get(`${at}:${from}`);
      const next = openUntil
        ? openUntil.line === at
          ? openUntil.column
          : -1
        : line.indexOf('<!--', from + 1);
      const to = next < 0 ? line.length : next;
      if (openUntil) hidden += line.slice(from, to);
      else shown += line.slice(from, to);
      if (openUntil?.line === at) openUntil = undefined;
      from = to;
    }
    return { shown: shown.trimEnd(), hidden };
  };
}

/** Where each comment ends, by where it starts. Marks pair up as brackets do. */
function commentEnds(lines: readonly string[]): Map<string, Position> {
  const ends = new Map<string, Position>();
  const open: (Position & { startsLine: boolean })[] = [];
  let blockStart = 0;
  lines.forEach((text, line) => {
    if (open.length > 0 && STARTS_BLOCK.test(text)) blockStart = line;
    const indent = text.length - text.trimStart().length;
    for (const { 0: mark, index: column } of text.matchAll(MARK)) {
      const startsLine = column === indent;
      const start = open.at(-1);
      if (mark === '<!--') open.push({ line, column, startsLine });
      // One note that mentions `<!--` and a later one that mentions `-->` do not make a comment.
      else if (start && (start.line >= blockStart || start.startsLine || startsLine)) {
        ends.set(`${start.line}:${start.column}`, { line, column: column + mark.length });
        open.pop();
      }
    }
  });
  return ends;
}
