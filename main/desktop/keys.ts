import { safeStorage } from 'electron';
import * as z from 'zod';
import { TacitError } from '../../shared/errors.ts';
import { type KeyStorage, keyStorage, type Profile } from '../../shared/settings.ts';
import type { Alert } from '../chat/saved/json-file.ts';
import { attempt } from '../platform/attempt.ts';
import { openStored, type Stored } from './stored.ts';

const entrySchema = z.object({ origin: z.string(), storage: keyStorage, value: z.string() });
type Entry = z.infer<typeof entrySchema>;
type Address = Pick<Profile, 'id' | 'baseUrl'>;

/** On Linux without a keyring, safeStorage encrypts with a password that everyone knows. */
export function keychainAvailable(): boolean {
  // Asking macOS can raise a password dialog, and it always has a keychain.
  if (process.platform !== 'linux') return true;
  return !['basic_text', 'unknown'].includes(safeStorage.getSelectedStorageBackend());
}

/** API keys, each tied to the origin that it was given for. They never leave the main process but for that origin. */
export class Keys {
  readonly #stored: Stored;
  readonly #entries = new Map<string, Entry>();
  /** Every look-up of a model asks for every key, and the keychain need only be asked once. */
  readonly #decrypted = new WeakMap<Entry, string | undefined>();

  constructor(dir: string, alert: Alert) {
    this.#stored = openStored(dir, 'keys', alert);
    for (const [id, value] of Object.entries(this.#stored.store)) {
      const entry = entrySchema.safeParse(value).data;
      if (entry) this.#entries.set(id, entry);
    }
  }

  storageOf(profile: Address): KeyStorage | undefined {
    return this.#entryFor(profile)?.storage;
  }

  get(profile: Address): string | undefined {
    const entry = this.#entryFor(profile);
    if (entry?.storage !== 'keychain') return entry?.value;
    // A locked or replaced keychain fails. The server's refusal then asks the user for the key.
    const key =
      this.#decrypted.get(entry) ??
      attempt(() => safeStorage.decryptString(Buffer.from(entry.value, 'base64')));
    this.#decrypted.set(entry, key);
    return key;
  }

  set(profile: Address, key: string, storage: KeyStorage): void {
    if (storage === 'keychain' && !(keychainAvailable() && safeStorage.isEncryptionAvailable())) {
      throw new TacitError(
        'storage',
        'The system keychain is not available. Keep the key in a file, or until you quit.',
      );
    }
    const value = storage === 'keychain' ? safeStorage.encryptString(key).toString('base64') : key;
    const entry = { origin: new URL(profile.baseUrl).origin, storage, value };
    if (storage === 'session') this.delete(profile.id);
    else this.#stored.set(profile.id, entry);
    this.#entries.set(profile.id, entry);
  }

  delete(profileId: string): void {
    if (this.#stored.has(profileId)) this.#stored.delete(profileId);
    this.#entries.delete(profileId);
  }

  #entryFor({ id, baseUrl }: Address): Entry | undefined {
    const entry = this.#entries.get(id);
    return entry?.origin === new URL(baseUrl).origin ? entry : undefined;
  }
}
