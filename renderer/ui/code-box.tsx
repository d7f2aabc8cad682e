import { type ComponentProps, type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import { count, revealHidden } from './format.ts';

const DIFF_STEP = 400;

export function CodeBox({ className = '', ...rest }: ComponentProps<'pre'>): ReactNode {
  // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
  return <pre tabIndex={0} {...rest} className={`code-box ${className}`} />;
}

const LINE_KINDS: Record<string, string> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'hunk' };

/** A unified diff, from its first hunk on: the caller names the file. */
export function Diff({ diff }: { diff: string }): ReactNode {
  const [shown, setShown] = useState(DIFF_STEP);
  const lines = diff
    .slice(Math.max(diff.search(/^@@/m), 0))
    .replace(/\r?\n$/, '')
    .split(/\r?\n/);
  return (
    <CodeBox className="diff">
      {lines.slice(0, shown).map((line, index) => (
        <span key={index} className={`diff-line ${LINE_KINDS[line.charAt(0)] ?? ''}`}>
          {revealHidden(line) || ' '}
        </span>
      ))}
      {lines.length > shown && (
        <Button look="link" onClick={() => setShown(shown * 4)}>
          Show more ({count(lines.length - shown, 'line')})
        </Button>
      )}
    </CodeBox>
  );
}
