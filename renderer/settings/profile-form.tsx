import { type ReactNode, useEffect, useId, useRef, useState } from 'react';
import {
  CUSTOM_PRESET,
  EFFORT_NAMES,
  type Effort,
  effortsFor,
  nearestEffort,
  PRESETS,
  PROTOCOL_NAMES,
  type Preset,
  type Protocol,
  presetById,
} from '../../shared/presets.ts';
import type { Profile } from '../../shared/settings.ts';
import { useApp } from '../app/app-store.ts';
import { request, useAction } from '../app/request.ts';
import { Banner, Failure } from '../ui/banner.tsx';
import { Button } from '../ui/button.tsx';
import { SelectField, TextField } from '../ui/field.tsx';
import { count, formatNumber } from '../ui/format.ts';
import { type KeyEntry, KeyField } from './key-field.tsx';

const PRESET_NAMES = Object.fromEntries(PRESETS.map(({ id, name }) => [id, name]));

function fromPreset({ id, name, baseUrl, window }: Preset): Omit<Profile, 'id'> {
  return {
    preset: id,
    name,
    baseUrl,
    window,
    autoWindow: true,
    model: '',
    protocol: undefined,
    effort: undefined,
  };
}

interface ProfileFormProps {
  saved?: Profile;
  canCancel: boolean;
  onClose(): void;
}

export function ProfileForm({ saved, canCancel, onClose }: ProfileFormProps): ReactNode {
  const [profile, setProfile] = useState(
    () => saved ?? { id: crypto.randomUUID(), ...fromPreset(PRESETS[0] ?? CUSTOM_PRESET) },
  );
  const keychain = useApp((state) => state.keychainAvailable);
  const savedIn = useApp((state) => state.keys[profile.id]);
  const [entry, setEntry] = useState<KeyEntry>({
    storage: keychain ? 'keychain' : savedIn === 'file' ? 'file' : 'session',
  });
  const [models, setModels] = useState<string[]>([]);
  const [good, setGood] = useState<string>();
  const form = useRef<HTMLFormElement>(null);
  /** Counts edits, so that an answer about what the form held before is dropped. */
  const edits = useRef(0);
  const listId = useId();
  const action = useAction();
  const { key } = entry;
  const preset = presetById(profile.preset);
  const efforts = Object.fromEntries(effortsFor(profile).map((effort) => [effort, EFFORT_NAMES[effort]]));

  useEffect(() => {
    if (canCancel) form.current?.querySelector('select')?.focus();
  }, [canCancel]);

  function edit(patch: Partial<Profile>): void {
    setProfile({ ...profile, ...patch });
    setGood(undefined);
    edits.current++;
  }

  function choosePreset(id: string): void {
    const ownName = profile.name !== preset.name;
    edit({ ...fromPreset(presetById(id)), ...(ownName && { name: profile.name }) });
    setModels([]);
    // A key that was typed for one provider must not go to the next.
    setEntry({ storage: entry.storage });
  }

  /** `show` takes the server's answer, and gives the sentence about it. */
  function ask<Answer>(question: Promise<Answer>, show: (answer: Answer) => string): void {
    const askedAt = edits.current;
    setGood(undefined);
    void action.run(() =>
      question.then(
        (answer) => askedAt === edits.current && setGood(show(answer)),
        (error) => askedAt === edits.current && Promise.reject(error),
      ),
    );
  }

  function listModels(): void {
    const { id, baseUrl, preset, protocol } = profile;
    ask(request('profile.models', { profile: { id, baseUrl, preset, protocol }, key }), (found) => {
      setModels(found);
      if (!profile.model && found.length === 1) setProfile({ ...profile, model: found[0] ?? '' });
      if (found.length === 0) return "The server lists no model. Type the model's name.";
      return `The server lists ${count(found.length, 'model')}.`;
    });
  }

  function test(): void {
    ask(request('profile.test', { profile, key }), ({ message, window }) => {
      if (!window) return message;
      if (profile.autoWindow) setProfile({ ...profile, window });
      return `${message} The server's window is ${formatNumber(window)} tokens.`;
    });
  }

  return (
    <form
      ref={form}
      className="profile-form"
      onSubmit={(event) => {
        event.preventDefault();
        void action.run(() =>
          request('profile.save', { profile, key, keyStorage: entry.storage }).then(onClose),
        );
      }}
    >
      <div className="pair">
        <SelectField label="Provider" value={preset.id} options={PRESET_NAMES} onChange={choosePreset} />
        <TextField
          label="Name"
          required
          maxLength={100}
          value={profile.name}
          onChange={(name) => edit({ name })}
        />
      </div>
      <TextField
        label="Base URL"
        required
        placeholder="http://localhost:8080/v1"
        value={profile.baseUrl}
        onChange={(url) => edit({ baseUrl: url.trim() })}
      />
      <KeyField
        entry={entry}
        savedIn={savedIn}
        moved={URL.parse(saved?.baseUrl ?? '')?.origin !== URL.parse(profile.baseUrl)?.origin}
        needed={preset.needsKey}
        expired={saved?.keyUntilQuit === true}
        onChange={(next) => {
          setEntry(next);
          edit({});
        }}
      />
      <div className="pair">
        <TextField
          label="Model"
          hint="Type its name, or list what the server has."
          required
          list={listId}
          maxLength={200}
          value={profile.model}
          onChange={(model) => edit({ model })}
        >
          <datalist id={listId}>
            {models.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
          <Button busy={action.busy} onClick={listModels}>
            List
          </Button>
        </TextField>
        <TextField
          label="Context window"
          hint="In tokens. Leave it empty to ask the server."
          type="number"
          min={2_000}
          max={10_000_000}
          placeholder={`Automatic (${formatNumber(profile.window)})`}
          value={profile.autoWindow ? '' : profile.window}
          onChange={(typed) => edit({ autoWindow: !typed, window: typed ? Number(typed) : preset.window })}
        />
      </div>
      {models.length > 1 && (
        <SelectField
          label="On this server"
          value={models.includes(profile.model) ? profile.model : ''}
          options={{ '': 'Choose a model…', ...Object.fromEntries(models.map((name) => [name, name])) }}
          onChange={(model) => edit({ model })}
        />
      )}
      <div className="pair">
        <SelectField<Protocol | ''>
          label="Protocol"
          value={profile.protocol ?? ''}
          options={{ '': `Automatic (${PROTOCOL_NAMES[preset.protocol]})`, ...PROTOCOL_NAMES }}
          onChange={(protocol) => edit({ protocol: protocol || undefined })}
        />
        <SelectField<Effort | ''>
          label="Reasoning effort"
          value={profile.effort ? nearestEffort(profile.effort, profile) : ''}
          options={{ '': "The server's own", ...efforts }}
          onChange={(effort) => edit({ effort: effort || undefined })}
        />
      </div>
      <Failure of={action} />
      {good && <Banner tone="success">{good}</Banner>}
      <div className="row">
        <Button busy={action.busy} onClick={() => form.current?.reportValidity() && test()}>
          Test
        </Button>
        <span className="grow muted" role="status">
          {action.busy && 'Waiting for an answer…'}
        </span>
        {canCancel && <Button onClick={onClose}>Cancel</Button>}
        <Button type="submit" look="primary">
          Save
        </Button>
      </div>
    </form>
  );
}
