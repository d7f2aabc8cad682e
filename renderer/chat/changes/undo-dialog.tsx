import { type ReactNode, useState } from 'react';
import { UNDO_DOUBTS, type UndoDoubt } from '../../../shared/file-changes.ts';
import { FormDialog } from '../../ui/dialog.tsx';
import { count, revealHidden } from '../../ui/format.ts';

interface UndoDialogProps {
  /** Files that hold only the agent's work, and are reverted in any case. */
  sure: string[];
  doubts: UndoDoubt[];
  onUndo(ticked: string[]): Promise<unknown>;
  onClose(): void;
}

/** What a command probably changed starts ticked. What someone else surely changed does not. */
export function UndoDialog({ sure, doubts, onUndo, onClose }: UndoDialogProps): ReactNode {
  const [ticked, setTicked] = useState(
    () => new Set(doubts.filter(({ reason }) => reason === 'command').map(({ path }) => path)),
  );
  function toggle(path: string): void {
    const next = new Set(ticked);
    if (!next.delete(path)) next.add(path);
    setTicked(next);
  }
  const total = sure.length + ticked.size;

  return (
    <FormDialog
      title="These files may hold your own work"
      submit={`Revert ${count(total, 'file')}`}
      disabled={total === 0}
      onSubmit={() => onUndo([...ticked])}
      onClose={onClose}
    >
      <p className="muted">
        Tick those that should go back to how they were before the turn
        {sure.length > 0 && `, along with the ${count(sure.length, 'file')} that only the agent changed`}.
        Redo takes it back.
      </p>
      {Object.entries(UNDO_DOUBTS).map(([reason, heading]) => {
        const files = doubts.filter((doubt) => doubt.reason === reason);
        return (
          files.length > 0 && (
            <fieldset key={reason} className="doubted-files">
              <legend>{heading}</legend>
              {files.map(({ path }) => (
                <label key={path} className="choice">
                  <input type="checkbox" checked={ticked.has(path)} onChange={() => toggle(path)} />
                  <span className="tool-subject">{revealHidden(path)}</span>
                </label>
              ))}
            </fieldset>
          )
        );
      })}
    </FormDialog>
  );
}
