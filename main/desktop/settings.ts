import { DEFAULT_SETTINGS, profileSchema, type Settings, settingsSchema } from '../../shared/settings.ts';
import { type Alert, keepDamaged } from '../chat/saved/json-file.ts';
import { storageError } from '../platform/files.ts';
import { openStored, type Stored } from './stored.ts';

/** Each value is checked alone, so that one bad value costs no other. */
function readSettings(stored: Record<string, unknown>): { settings: Settings; invalid: string[] } {
  const settings = { ...DEFAULT_SETTINGS };
  const invalid: string[] = [];
  for (const [key, schema] of Object.entries(settingsSchema.shape)) {
    if (!(key in stored)) continue;
    const parsed = schema.safeParse(stored[key]);
    if (parsed.success) Object.assign(settings, { [key]: parsed.data });
    else invalid.push(key);
  }
  if (invalid.includes('profiles') && Array.isArray(stored.profiles)) {
    settings.profiles = stored.profiles.flatMap((profile) => profileSchema.safeParse(profile).data ?? []);
  }
  return { settings, invalid };
}

export class SettingsFile {
  readonly #stored: Stored;
  readonly #listeners: ((now: Settings, before: Settings) => void)[] = [];
  #current: Settings;

  constructor(dir: string, alert: Alert) {
    this.#stored = openStored(dir, 'settings', alert);
    const { settings, invalid } = readSettings(this.#stored.store);
    this.#current = settings;
    if (invalid.length === 0) return;
    const copy = keepDamaged(this.#stored.path);
    this.#stored.set(settings);
    alert(
      `These settings held values that Tacit could not use: ${invalid.join(', ')}. The original file is at ${copy}.`,
    );
  }

  get current(): Settings {
    return this.#current;
  }

  change(patch: Partial<Settings>): void {
    const defined = Object.fromEntries(Object.entries(patch).filter(([, value]) => value !== undefined));
    try {
      this.#stored.set({ format: 1, ...defined });
    } catch (error) {
      throw storageError(this.#stored.path, error);
    }
    const before = this.#current;
    this.#current = { ...before, ...defined };
    for (const listener of this.#listeners) listener(this.#current, before);
  }

  onChange(listener: (now: Settings, before: Settings) => void): void {
    this.#listeners.push(listener);
  }
}
