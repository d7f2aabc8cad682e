import type { ReactNode } from 'react';
import type { KeyStorage } from '../../shared/settings.ts';
import { useApp } from '../app/app-store.ts';
import { Button } from '../ui/button.tsx';
import { TextField } from '../ui/field.tsx';

const KEPT: Record<KeyStorage, string> = {
  keychain: "in the system's keychain",
  file: 'unencrypted, in a file that only your account can read',
  session: 'until you quit Tacit',
};

export interface KeyEntry {
  /** Absent while the saved key stays; empty to remove it. */
  key?: string;
  storage: KeyStorage;
}

interface KeyFieldProps {
  entry: KeyEntry;
  /** Where the saved key is, if there is one. */
  savedIn?: KeyStorage;
  /** The address now names another server, which the saved key must not reach. */
  moved: boolean;
  needed: boolean;
  /** The key was kept only until Tacit quit. */
  expired: boolean;
  onChange(entry: KeyEntry): void;
}

export function KeyField({ entry, savedIn, moved, needed, expired, onChange }: KeyFieldProps): ReactNode {
  const keychain = useApp((state) => state.keychainAvailable);
  const keepsSaved = savedIn !== undefined && entry.key === undefined && !moved;

  function hint(): string | undefined {
    if (keepsSaved) return `A key is kept ${KEPT[savedIn]}. Type another to replace it.`;
    if (entry.key) return keychain ? `It will be kept ${KEPT.keychain}.` : undefined;
    if (savedIn && moved) return 'The saved key is never sent to another server. Type the key for this one.';
    if (savedIn) return 'The saved key will be removed.';
    if (expired) return 'The key was kept only until you quit Tacit. Type it again.';
    return needed ? undefined : 'A server on this machine usually needs none.';
  }

  return (
    <>
      <TextField
        label="API key"
        hint={hint()}
        type="password"
        autoComplete="off"
        placeholder={keepsSaved ? '••••••••' : undefined}
        value={entry.key ?? ''}
        onChange={(key) => onChange({ ...entry, key: key.trim() || undefined })}
      >
        {keepsSaved && <Button onClick={() => onChange({ ...entry, key: '' })}>Remove</Button>}
      </TextField>
      {entry.key && (
        <KeyStorageChoice
          what="the key"
          value={entry.storage}
          onChange={(storage) => onChange({ ...entry, storage })}
        />
      )}
    </>
  );
}

/** Asks where to keep a secret, on a system that has no keychain. */
export function KeyStorageChoice(props: {
  what: string;
  value: KeyStorage;
  onChange(storage: KeyStorage): void;
}): ReactNode {
  const { what, value, onChange } = props;
  if (useApp((state) => state.keychainAvailable)) return null;
  return (
    <fieldset className="key-storage">
      <legend>This system has no keychain to protect {what}. Keep it:</legend>
      {(['session', 'file'] as const).map((storage) => (
        <label key={storage} className="choice">
          <input
            type="radio"
            name="key-storage"
            checked={value === storage}
            onChange={() => onChange(storage)}
          />
          {KEPT[storage]}
        </label>
      ))}
    </fieldset>
  );
}
