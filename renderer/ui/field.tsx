import { type ReactNode, useId } from 'react';

/** What ties a control to its label and its hint. */
export interface ControlProps {
  id: string;
  'aria-describedby'?: string;
}

interface FieldProps {
  label: string;
  hint?: ReactNode;
  /** Puts the control beside the label and hint, not between them. */
  inline?: boolean;
  children(control: ControlProps): ReactNode;
}

export function Field({ label, hint, inline, children }: FieldProps): ReactNode {
  const id = useId();
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className={inline ? 'field inline' : 'field'}>
      <label htmlFor={id}>{label}</label>
      <div className="field-control">{children({ id, 'aria-describedby': hintId })}</div>
      {hint && (
        <div id={hintId} className="field-hint">
          {hint}
        </div>
      )}
    </div>
  );
}
