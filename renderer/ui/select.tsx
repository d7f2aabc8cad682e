import type { ComponentProps, ReactNode } from 'react';

export interface SelectProps<Value extends string>
  extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  value: Value;
  /** Labels by value, in the order that they are shown. */
  options: Partial<Record<NoInfer<Value>, string>>;
  onChange(value: NoInfer<Value>): void;
}

export function Select<Value extends string>({ options, onChange, ...rest }: SelectProps<Value>): ReactNode {
  return (
    <select {...rest} onChange={(event) => onChange(event.target.value as Value)}>
      {Object.entries<string | undefined>(options).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
