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
import { SelectField, TextField } from '../ui/field.tsx';
import { formatNumber } from '../ui/format.ts';

interface FieldsProps {
  profile: Profile;
  onChange(patch: Partial<Profile>): void;
}

export function WindowField({ profile, onChange }: FieldsProps): ReactNode {
  return (
    <TextField
      label="Context window"
      hint="In tokens. Leave it empty to ask the server."
      type="number"
      min={2_000}
      max={10_000_000}
      placeholder={`Automatic (${formatNumber(profile.window)})`}
      value={profile.autoWindow ? '' : profile.window}
      onChange={(typed) =>
        onChange({ autoWindow: !typed, window: typed ? Number(typed) : presetById(profile.preset).window })
      }
    />
  );
}

export function ProtocolFields({ profile, onChange }: FieldsProps): ReactNode {
  const usual = PROTOCOL_NAMES[presetById(profile.preset).protocol];
  const efforts = Object.fromEntries(effortsFor(profile).map((effort) => [effort, EFFORT_NAMES[effort]]));
  return (
    <div className="pair">
      <SelectField<Protocol | ''>
        label="Protocol"
        value={profile.protocol ?? ''}
        options={{ '': `Automatic (${usual})`, ...PROTOCOL_NAMES }}
        onChange={(protocol) => onChange({ protocol: protocol || undefined })}
      />
      <SelectField<Effort | ''>
        label="Reasoning effort"
        value={profile.effort ? nearestEffort(profile.effort, profile) : ''}
        options={{ '': "The server's own", ...efforts }}
        onChange={(effort) => onChange({ effort: effort || undefined })}
      />
    </div>
  );
}
