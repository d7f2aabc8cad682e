import type { ReactNode } from 'react';
import type { ControlProps } from './field.tsx';

export function Switch({
  on,
  onChange,
  ...control
}: ControlProps & { on: boolean; onChange(on: boolean): void }): ReactNode {
  return (
    <button
      {...control}
      type="button"
      role="switch"
      className="switch"
      aria-checked={on}
      onClick={() => onChange(!on)}
    />
  );
}
