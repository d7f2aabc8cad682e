import './changes.css';
import { FileDiff, Redo2, Undo2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ChangesItem } from '../../../shared/chat.ts';
import {
  type FileChange,
  lineTotals,
  type RestoreReport,
  UNCOVERED,
  type UndoDoubt,
} from '../../../shared/file-changes.ts';
import { request, useAction, useQuery } from '../../app/request.ts';
import { BrokenNote } from '../../guards/guard-notes.tsx';
import { Banner, Failure } from '../../ui/banner.tsx';
import { Button, IconButton } from '../../ui/button.tsx';
import { Diff, LineCounts } from '../../ui/code/diff.tsx';
import { Fold } from '../../ui/fold.tsx';
import { count, revealHidden } from '../../ui/format.ts';
import { useChat } from '../chat-context.ts';
import { UndoDialog } from './undo-dialog.tsx';

const FIRST_FILES = 8;
const STATUS_TAGS = { added: 'New', deleted: 'Deleted' };

function DiffOf({ itemId, path }: { itemId: string; path: string }): ReactNode {
  const { chatId } = useChat();
  const diff = useQuery('chat.diff', { chatId, itemId, path });
  return diff.data === undefined ? <Failure of={diff} /> : <Diff diff={diff.data} />;
}

function FileLine({ file }: { file: FileChange }): ReactNode {
  return (
    <>
      <span className="tool-subject truncate">{revealHidden(file.path)}</span>
      {file.lines && <LineCounts {...file.lines} />}
      {file.status !== 'modified' && <span className="tag">{STATUS_TAGS[file.status]}</span>}
      {file.by === 'someone-else' && <span className="tag">Changed by others</span>}
      {file.undone && <span className="tag">Undone</span>}
    </>
  );
}

/** The files that one turn changed, each opening to its diff, with Undo for all and for each. */
export function ChangesView({ item }: { item: ChangesItem }): ReactNode {
  const { chatId } = useChat();
  const action = useAction();
  const [limit, setLimit] = useState(FIRST_FILES);
  const [left, setLeft] = useState<RestoreReport['left']>([]);
  const [question, setQuestion] = useState<{ sure: string[]; doubts: UndoDoubt[] }>();
  const { id: itemId, files, uncovered } = item;
  const broken = files.filter(({ breaks, undone }) => breaks && !undone);
  const standing = files.filter(({ undone }) => !undone).map(({ path }) => path);

  /** A file may be changed while the question is open, which then stays to ask about that one too. */
  async function undo(paths: string[], confirmed: string[] = []): Promise<'stay' | undefined> {
    const { doubts, left } = await request('chat.undo', { chatId, itemId, paths, confirmed });
    setLeft(left);
    if (doubts.length === 0) return undefined;
    const doubted = new Set(doubts.map(({ path }) => path));
    const sure = (question?.sure ?? paths).filter((path) => !doubted.has(path));
    setQuestion({ sure, doubts: [...(question?.doubts ?? []), ...doubts] });
    return 'stay';
  }

  async function redo(paths?: string[]): Promise<void> {
    setLeft((await request('chat.redo', { chatId, itemId, paths })).left);
  }

  // Undo and Redo take each other's place, so the second half of a double click must do nothing.
  const control = (work: () => Promise<unknown>) => ({
    once: true,
    busy: action.busy,
    onClick: () => action.run(work),
  });

  return (
    <section className="file-changes" aria-label="Changed files">
      <div className="row">
        <FileDiff />
        <strong>{count(files.length + uncovered.length, 'file')} changed</strong>
        {files.length > 0 && <LineCounts {...lineTotals(files)} />}
        {files.length > 0 && standing.length === 0 && <span className="tag">Undone</span>}
        <span className="spacer" />
        {standing.length > 0 && (
          <Button look="quiet" icon={Undo2} {...control(() => undo(standing))}>
            Undo changes
          </Button>
        )}
        {files.length > 0 && standing.length === 0 && (
          <Button look="quiet" icon={Redo2} {...control(() => redo())}>
            Redo changes
          </Button>
        )}
      </div>
      {files.slice(0, limit).map((file) => (
        <div key={file.path} className="changed-file">
          <Fold id={`${itemId} ${file.path}`} summary={<FileLine file={file} />}>
            <DiffOf itemId={itemId} path={file.path} />
          </Fold>
          {file.undone ? (
            <IconButton icon={Redo2} label={`Redo ${file.path}`} {...control(() => redo([file.path]))} />
          ) : (
            <IconButton icon={Undo2} label={`Revert ${file.path}`} {...control(() => undo([file.path]))} />
          )}
        </div>
      ))}
      {files.length > limit && (
        <Button look="link" onClick={() => setLimit(limit * 25)}>
          Show more ({count(files.length - limit, 'file')})
        </Button>
      )}
      {broken.slice(0, limit).map(({ path, breaks = [] }) => (
        <BrokenNote key={path} path={revealHidden(path)} refs={breaks} />
      ))}
      {uncovered.length > 0 && (
        <p className="muted small">
          {UNCOVERED}: {uncovered.join(', ')}
        </p>
      )}
      <Failure of={action} />
      {left.length > 0 && (
        <Banner tone="warning" onDismiss={() => setLeft([])}>
          {left.map(({ path, reason }) => `${path} was left as it is. ${reason}`).join('\n')}
        </Banner>
      )}
      {question && (
        <UndoDialog
          {...question}
          onUndo={(ticked) => undo([...question.sure, ...ticked], ticked)}
          onClose={() => setQuestion(undefined)}
        />
      )}
    </section>
  );
}
