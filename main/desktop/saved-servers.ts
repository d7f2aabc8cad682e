import { TacitError } from '../../shared/errors.ts';
import { isUrl, type SavedServer, savedServerSchema } from '../../shared/mcp.ts';
import type { KeyStorage } from '../../shared/settings.ts';
import { entryOfForm, type ServerConfig, valuesOfForm } from '../agent/mcp/config.ts';
import type { Keys } from './keys.ts';
import type { Stored } from './stored.ts';

const MISSING_VALUES =
  'Its saved values were kept only until you quit, or the keychain is locked. Edit it to type them.';

/** The MCP servers that were set up in Settings. The values of their variables and headers are kept as API keys are. */
export class SavedServers {
  list: SavedServer[];
  readonly #stored: Stored;
  readonly #keys: Keys;

  constructor(stored: Stored, keys: Keys) {
    this.#stored = stored;
    this.#keys = keys;
    this.list = Object.values(stored.store).flatMap((each) => savedServerSchema.safeParse(each).data ?? []);
  }

  /** In a project's folder, `npx` or `python -m` would run what the repository puts there, so `cwd` is not one. */
  configs(cwd: string): ServerConfig[] {
    return this.list.map((server) => {
      const { name, target, secretNames } = server;
      const secrets = secretNames.length > 0 ? this.#keys.get(addressOf(server)) : '';
      if (secrets === undefined) return { name, problem: MISSING_VALUES };
      return { name, cwd, entry: entryOfForm(target, secrets) };
    });
  }

  /** With no `secrets`, the saved ones stay. */
  save(form: Omit<SavedServer, 'secretNames'>, secrets: string | undefined, storage: KeyStorage): void {
    const { name, target } = form;
    let secretNames = this.list.find((server) => server.name === name)?.secretNames ?? [];
    if (isUrl(target) && !URL.canParse(target))
      throw new TacitError('invalid-argument', 'That is not a URL. Write it like https://host/mcp.');
    const address = addressOf(form);
    if (secrets !== undefined) {
      secretNames = Object.keys(valuesOfForm(secrets));
      if (secretNames.length > 0) this.#keys.set(address, secrets, storage);
      else this.#keys.delete(address.id);
    } else if (secretNames.length > 0 && !this.#keys.storageOf(address)) {
      throw new TacitError(
        'invalid-argument',
        `Type ${secretNames.join(', ')} again for this server, or remove them.`,
      );
    }
    const server = { name, target, secretNames };
    this.#stored.set(name, server);
    const at = this.list.findIndex((each) => each.name === name);
    this.list = at < 0 ? [...this.list, server] : this.list.with(at, server);
  }

  delete(name: string): void {
    this.#stored.delete(name);
    this.#keys.delete(addressOf({ name, target: '' }).id);
    this.list = this.list.filter((server) => server.name !== name);
  }
}

/** Headers are tied to their origin, like a key. Every command has the same empty one. */
function addressOf({ name, target }: Omit<SavedServer, 'secretNames'>): { id: string; baseUrl: string } {
  return { id: `mcp:${name}`, baseUrl: isUrl(target) && URL.canParse(target) ? target : 'stdio:' };
}
