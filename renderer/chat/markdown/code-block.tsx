import { type ReactNode, useMemo } from 'react';
import { CopyButton } from '../../ui/button.tsx';
import { coloured, useHighlighted } from '../../ui/code/highlight.ts';
import { CodeBox } from '../../ui/code-box.tsx';

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  const highlighted = useHighlighted(code, language.toLowerCase());
  const start = useMemo(() => highlighted && coloured(highlighted.spans), [highlighted]);
  return (
    <div className="code-block">
      <div className="code-title">
        <span className="truncate">{language}</span>
        <CopyButton text={code} label="Copy the code" />
      </div>
      <CodeBox style={{ containIntrinsicHeight: `auto ${code.split('\n').length}lh` }}>
        <code>
          {start}
          {code.slice(highlighted?.code.length)}
        </code>
      </CodeBox>
    </div>
  );
}
