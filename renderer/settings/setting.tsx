import { type ReactNode, useState } from 'react';
import type { Settings } from '../../shared/settings.ts';
import { changeSettings, type SettingsPatch, useApp } from '../app/app-store.ts';
import { useAction } from '../app/request.ts';
import { Failure } from '../ui/banner.tsx';
import { type ControlProps, Field } from '../ui/field.tsx';
import { formatNumber } from '../ui/format.ts';
import { Select } from '../ui/select.tsx';
import { Switch } from '../ui/switch.tsx';

type NameOf<Value> = {
  [Name in keyof SettingsPatch]-?: Settings[Name] extends Value ? Name : never;
}[keyof SettingsPatch];

interface Described {
  label: string;
  hint?: ReactNode;
  /** What belongs under the setting, such as its progress. */
  children?: ReactNode;
}

interface SettingProps extends Described {
  control(props: ControlProps, change: (patch: SettingsPatch) => Promise<void>): ReactNode;
}

/** One row of a card. A change is saved at once, and its failure shows in the row. */
function Setting({ label, hint, control, children }: SettingProps): ReactNode {
  const action = useAction();
  return (
    <div className="stack">
      <Field inline label={label} hint={hint}>
        {(props) => control(props, (patch) => action.run(() => changeSettings(patch)))}
      </Field>
      <Failure of={action} />
      {children}
    </div>
  );
}

export function SwitchSetting(
  props: Described & { name: NameOf<boolean>; onSwitch?(on: boolean): void },
): ReactNode {
  const { name, onSwitch, ...described } = props;
  const on = useApp((state) => state.settings[name]);
  return (
    <Setting
      {...described}
      control={(control, change) => (
        <Switch
          {...control}
          on={on}
          onChange={(wanted) => {
            void change({ [name]: wanted });
            onSwitch?.(wanted);
          }}
        />
      )}
    />
  );
}

export function ChoiceSetting<Name extends NameOf<string | null>>(
  props: Described & { name: Name; options: Record<NonNullable<Settings[Name]>, string> },
): ReactNode {
  const { name, options, ...described } = props;
  const value = useApp((state) => state.settings[name]);
  return (
    <Setting
      {...described}
      control={(control, change) => (
        <Select<string>
          {...control}
          value={value ?? ''}
          options={options}
          onChange={(chosen) => change({ [name]: chosen || null })}
        />
      )}
    />
  );
}

export function NumberSetting(
  props: Described & { name: NameOf<number>; unit: string; min: number; max: number },
): ReactNode {
  const { name, unit, min, max, ...described } = props;
  const saved = useApp((state) => state.settings[name]);
  const [typed, setTyped] = useState<string>();
  const isValid = (text: string): boolean => /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max;
  const invalid = typed !== undefined && !isValid(typed);

  function commit(change: (patch: SettingsPatch) => Promise<void>): void {
    if (typed === undefined || invalid) return;
    void change({ [name]: Number(typed) });
    setTyped(undefined);
  }

  return (
    <Setting
      {...described}
      control={(control, change) => (
        <>
          <input
            {...control}
            type="number"
            className="number"
            min={min}
            max={max}
            aria-invalid={invalid}
            value={typed ?? saved}
            onChange={(event) => setTyped(event.target.value)}
            onBlur={() => commit(change)}
            onKeyDown={(event) => event.key === 'Enter' && commit(change)}
          />
          <span className="unit">{unit}</span>
        </>
      )}
    >
      {invalid && (
        <p className="danger-text small" role="alert">
          Enter a whole number from {min} to {formatNumber(max)}. Until then it stays at {saved}.
        </p>
      )}
    </Setting>
  );
}
