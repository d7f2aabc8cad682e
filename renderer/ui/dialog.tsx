import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { useAction } from '../app/request.ts';
import { Failure } from './banner.tsx';
import { Button } from './button.tsx';

interface DialogProps {
  title: string;
  wide?: boolean;
  onClose(): void;
  /** Takes the place of closing when Escape is pressed, for a dialog that holds unsaved work. */
  onEscape?(): void;
  children: ReactNode;
}

/** Modal for as long as it is rendered. The native element traps the focus and gives it back. */
export function Dialog({ title, wide, onClose, onEscape, children }: DialogProps): ReactNode {
  const ref = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);

  return (
    <dialog
      ref={ref}
      className={wide ? 'dialog wide' : 'dialog'}
      aria-labelledby={titleId}
      onClose={onClose}
      closedby={onEscape ? 'none' : undefined}
      onKeyDown={({ key, nativeEvent }) => key === 'Escape' && !nativeEvent.isComposing && onEscape?.()}
    >
      <h2 id={titleId}>{title}</h2>
      {children}
    </dialog>
  );
}

interface FormDialogProps extends DialogProps {
  submit: string;
  cancel?: string;
  danger?: boolean;
  disabled?: boolean;
  /** The dialog closes when this resolves, unless to `'stay'`. A failure shows in the dialog. */
  onSubmit(): Promise<unknown>;
}

/** A question or a small form. With no field in it, the focus starts on the harmless button. */
export function FormDialog(props: FormDialogProps): ReactNode {
  const { submit, cancel = 'Cancel', danger, disabled, onSubmit, children, ...dialog } = props;
  const action = useAction();
  return (
    <Dialog {...dialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void action.run(async () => {
            if ((await onSubmit()) !== 'stay') dialog.onClose();
          });
        }}
      >
        <div className="dialog-body">{children}</div>
        <Failure of={action} />
        <div className="row end">
          <Button onClick={dialog.onClose}>{cancel}</Button>
          <Button
            once
            type="submit"
            look={danger ? 'danger' : 'primary'}
            busy={action.busy}
            disabled={disabled}
          >
            {submit}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
