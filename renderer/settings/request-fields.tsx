// The fields of a profile that shape its requests. Each can be left to the server or the preset.
import type { ReactNode } from 'react';
import {
  EFFORT_NAMES,
  type Effort,
  effortsFor,
  nearestEffort,
  PROTOCOL_NAMES,
  type Protocol,
  presetById,
} from '../../shared/presets.ts';
import type { Profile } from '../../shared/settings.ts';
import { Field } from '../ui/field.tsx';
import { formatNumber } from '../ui/format.ts';
import { Select } from '../ui/select.tsx';

interface FieldsProps {
  profile: Profile;
  onChange(patch: Partial<Profile>): void;
}

export function WindowField({ profile, onChange }: FieldsProps): ReactNode {
  return (
    <Field label="Context window" hint="In tokens. Leave it empty to ask the server.">
      {(control) => (
        <input
          {...control}
          type="number"
          min={2_000}
          max={10_000_000}
          placeholder={`Automatic (${formatNumber(profile.window)})`}
          value={profile.autoWindow ? '' : profile.window}
          onChange={({ target: { value } }) => {
            onChange({
              autoWindow: !value,
              window: value ? Number(value) : presetById(profile.preset).window,
            });
          }}
        />
      )}
    </Field>
  );
}

export function ProtocolFields({ profile, onChange }: FieldsProps): ReactNode {
  const usual = PROTOCOL_NAMES[presetById(profile.preset).protocol];
  const efforts = Object.fromEntries(effortsFor(profile).map((effort) => [effort, EFFORT_NAMES[effort]]));
  return (
    <div className="pair">
      <Field label="Protocol">
        {(control) => (
          <Select<Protocol | ''>
            {...control}
            value={profile.protocol ?? ''}
            options={{ '': `Automatic (${usual})`, ...PROTOCOL_NAMES }}
            onChange={(protocol) => onChange({ protocol: protocol || undefined })}
          />
        )}
      </Field>
      <Field label="Reasoning effort">
        {(control) => (
          <Select<Effort | ''>
            {...control}
            value={profile.effort ? nearestEffort(profile.effort, profile) : ''}
            options={{ '': "The server's own", ...efforts }}
            onChange={(effort) => onChange({ effort: effort || undefined })}
          />
        )}
      </Field>
    </div>
  );
}
