import { FolderOpen } from 'lucide-react';
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { request, useAction, useQuery } from '../../app/request.ts';
import { Failure } from '../../ui/banner.tsx';
import { Button, CopyButton } from '../../ui/button.tsx';
import { spansByLine } from '../../ui/code/diff-lines.ts';
import { coloured, useHighlighted } from '../../ui/code/highlight.ts';
import { CodeBox } from '../../ui/code-box.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { count, revealHidden } from '../../ui/format.ts';
import { LongText } from '../../ui/long-content.tsx';
import { useChat } from '../chat-context.ts';
import { useOpenFile } from './file-link.tsx';
import type { FileReference } from './references.ts';

/** Lines laid out on either side of the one referred to, and added by each click. */
const REACH = 300;
/** Colouring starts at the top, since a line's colour depends on what came before. */
const COLOURED_CHARACTERS = 300_000;
const LONGEST_LINE = 2_000;

function Lines({ text, path, line }: FileReference & { text: string }): ReactNode {
  const lines = useMemo(() => text.replace(/\n$/, '').split('\n'), [text]);
  const language = /\w*$/.exec(path)?.[0].toLowerCase() ?? '';
  const highlighted = useHighlighted(`${text}\n`, language, COLOURED_CHARACTERS);
  const spans = useMemo(() => spansByLine(highlighted?.spans ?? []), [highlighted]);
  // The file may have become shorter since the reference was written.
  const centre = Math.min(line ?? 1, lines.length);
  const [from, setFrom] = useState(Math.max(0, centre - REACH));
  const [to, setTo] = useState(centre + REACH);
  const target = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    // So that the arrow keys scroll the file at once.
    target.current?.parentElement?.focus();
    target.current?.scrollIntoView({ block: 'center' });
  }, []);

  return (
    <CodeBox className="file-lines">
      {from > 0 && (
        <Button look="link" onClick={() => setFrom(Math.max(0, from - REACH))}>
          Show earlier ({count(from, 'line')})
        </Button>
      )}
      {lines.slice(from, to).map((content, offset) => {
        const number = from + offset + 1;
        const colours = content.length <= LONGEST_LINE && spans[number - 1];
        return (
          <span
            key={number}
            ref={number === centre ? target : undefined}
            aria-current={number === line || undefined}
          >
            <span className="diff-number" aria-hidden>
              {number}
            </span>
            <span>{colours ? coloured(colours) : <LongText text={content} limit={LONGEST_LINE} />}</span>
          </span>
        );
      })}
      {to < lines.length && (
        <Button look="link" onClick={() => setTo(to + REACH)}>
          Show more ({count(lines.length - to, 'line')})
        </Button>
      )}
    </CodeBox>
  );
}

function close(): void {
  useOpenFile.setState({ reference: undefined });
}

function FileDialog({ path, line }: FileReference): ReactNode {
  const file = { projectId: useChat().projectId, path };
  const content = useQuery('project.readFile', file);
  const text = useMemo(() => content.data && revealHidden(content.data), [content.data]);
  const reveal = useAction();
  const title = line ? `${path}:${line}` : path;
  return (
    <Dialog title={title} wide onClose={close}>
      <div className="file-view">
        <Failure of={reveal.error ? reveal : content} />
        {text === '' && <p className="muted">The file is empty.</p>}
        {text && <Lines text={text} path={path} line={line} />}
      </div>
      <div className="row">
        <Button icon={FolderOpen} once onClick={() => reveal.run(() => request('project.revealFile', file))}>
          Show in folder
        </Button>
        <CopyButton text={title} label="Copy the path" />
        <span className="grow" />
        <Button once onClick={close}>
          Close
        </Button>
      </div>
    </Dialog>
  );
}

/** The file that a reference was followed to, as it is on disk. The system's opener could run it, so the app shows it. */
export function FileViewer(): ReactNode {
  const reference = useOpenFile((open) => open.reference);
  useEffect(() => close, []);
  return reference && <FileDialog {...reference} />;
}
