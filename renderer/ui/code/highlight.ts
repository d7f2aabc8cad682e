import './highlight.css';
import { createElement, type ReactNode, startTransition, useEffect, useRef, useState } from 'react';
import type { HighlightJob, Spans } from './highlight.worker.ts';

/** The rest of a longer text stays plain, since each coloured word is an element to lay out. */
const LONGEST_HIGHLIGHT = 12_000;

/** Started when code is first shown. */
let worker: Worker | undefined;

function highlight(job: HighlightJob): Promise<Spans> {
  worker ??= new Worker('./highlight.js', { type: 'module' });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(job, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
  });
}

/** One job at a time, so a streaming block is coloured as fast as the worker can and builds no backlog. */
export function useHighlighted(
  text: string,
  language: string,
  longest = LONGEST_HIGHLIGHT,
): (HighlightJob & { spans: Spans }) | undefined {
  const code = text.slice(0, longest);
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

export function coloured(spans: Spans): ReactNode[] {
  return spans.map(({ text, className }, key) =>
    className ? createElement('span', { key, className }, text) : text,
  );
}
