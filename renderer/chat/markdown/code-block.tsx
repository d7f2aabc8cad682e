import { createElement, type ReactNode, startTransition, useEffect, useMemo, useRef, useState } from 'react';
import { CopyButton } from '../../ui/button.tsx';
import { CodeBox } from '../../ui/code-box.tsx';
import type { HighlightJob, Spans } from './highlight.worker.ts';

/** The rest of a longer block stays plain, since each coloured word is an element to lay out. */
const LONGEST_HIGHLIGHT = 12_000;

/** Starts the worker when the first code block is shown. */
function createHighlighter(): (job: HighlightJob) => Promise<Spans> {
  let worker: Worker | undefined;
  return (job) => {
    worker ??= new Worker('./highlight.js', { type: 'module' });
    const { port1, port2 } = new MessageChannel();
    worker.postMessage(job, [port2]);
    return new Promise((resolve) => {
      port1.onmessage = ({ data }) => {
        port1.close();
        resolve(data);
      };
    });
  };
}

const highlight = createHighlighter();

/** One job at a time, so a streaming block is coloured as fast as the worker can and builds no backlog. */
function useHighlighted(code: string, language: string): (HighlightJob & { spans: Spans }) | undefined {
  const [done, setDone] = useState<HighlightJob & { spans: Spans }>();
  const working = useRef(false);
  useEffect(() => {
    if (!language || working.current || (done?.code === code && done.language === language)) return;
    working.current = true;
    void highlight({ code, language }).then((spans) => {
      working.current = false;
      startTransition(() => setDone({ code, language, spans }));
    });
  }, [code, language, done]);
  return done?.spans.length && code.startsWith(done.code) ? done : undefined;
}

export function CodeBlock({ code, language }: { code: string; language: string }): ReactNode {
  const highlighted = useHighlighted(code.slice(0, LONGEST_HIGHLIGHT), language.toLowerCase());
  const coloured = useMemo(
    () =>
      highlighted?.spans.map(({ text, className }, key) =>
        className ? createElement('span', { key, className }, text) : text,
      ),
    [highlighted],
  );
  return (
    <div className="code-block">
      <div className="code-title">
        <span className="truncate">{language}</span>
        <CopyButton text={code} label="Copy the code" />
      </div>
      <CodeBox style={{ containIntrinsicHeight: `auto ${code.split('\n').length}lh` }}>
        <code>
          {coloured}
          {code.slice(highlighted?.code.length)}
        </code>
      </CodeBox>
    </div>
  );
}
