import { type ComponentProps, type ReactNode, useId } from 'react';
import { Select, type SelectProps } from './select.tsx';

/** What ties a control to its label and its hint. */
export interface ControlProps {
  id: string;
  'aria-describedby'?: string;
}

interface Labelled {
  label: string;
  hint?: ReactNode;
}

interface FieldProps extends Labelled {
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

interface TextFieldProps extends Labelled, Omit<ComponentProps<'input'>, 'onChange'> {
  onChange(text: string): void;
}

/** Its children stand beside the input. */
export function TextField({ label, hint, onChange, children, ...input }: TextFieldProps): ReactNode {
  return (
    <Field label={label} hint={hint}>
      {(control) => (
        <>
          <input
            spellCheck={false}
            {...input}
            {...control}
            onChange={({ target }) => onChange(target.value)}
          />
          {children}
        </>
      )}
    </Field>
  );
}

export function SelectField<Value extends string>(props: Labelled & SelectProps<Value>): ReactNode {
  const { label, hint, ...select } = props;
  return (
    <Field label={label} hint={hint}>
      {(control) => <Select {...select} {...control} />}
    </Field>
  );
}
