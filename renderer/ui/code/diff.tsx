import './diff.css';
import { type ReactNode, useMemo, useState } from 'react';
import { Button } from '../button.tsx';
import { CodeBox } from '../code-box.tsx';
import { count, formatNumber, revealHidden } from '../format.ts';
import { parseDiff, spansByLine } from './diff-lines.ts';
import { coloured, useHighlighted } from './highlight.ts';

const FIRST_LINES = 400;
const SIGNS = { added: '+', removed: '-', context: ' ', hunk: '' };

/** One file's unified diff, with line numbers and syntax colour. The caller names the file. */
export function Diff({ diff }: { diff: string }): ReactNode {
  const [limit, setLimit] = useState(FIRST_LINES);
  const { language, lines } = useMemo(() => parseDiff(diff), [diff]);
  const shown = lines.slice(0, limit).map((line) => ({ ...line, text: revealHidden(line.text) }));
  const code = shown.map(({ kind, text }) => (kind === 'hunk' ? '\n' : `${text}\n`)).join('');
  const spans = spansByLine(useHighlighted(code, language)?.spans ?? []);
  if (lines.length === 0)
    return <p className="muted">No lines to show: the file is binary or empty, or only its mode changed.</p>;

  return (
    <CodeBox className="diff">
      {shown.map(({ kind, text, oldNumber, newNumber }, index) => (
        <span key={index} className={`diff-line ${kind}`}>
          <span className="diff-number" aria-hidden>
            {oldNumber}
          </span>
          <span className="diff-number" aria-hidden>
            {newNumber}
          </span>
          <span className="diff-sign">{SIGNS[kind]}</span>
          <span>{kind !== 'hunk' && spans[index] ? coloured(spans[index]) : text}</span>
        </span>
      ))}
      {lines.length > limit && (
        <Button look="link" onClick={() => setLimit(limit * 4)}>
          Show more ({count(lines.length - limit, 'line')})
        </Button>
      )}
    </CodeBox>
  );
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    <span className="line-counts">
      <span>+{formatNumber(added)}</span> <span>−{formatNumber(removed)}</span>
    </span>
  );
}
