import { createHash } from 'node:crypto';
import { existsSync, unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import { MCP_FILE, type ProjectServers } from '../../../shared/mcp.ts';
import { readServerFile, type ServerConfig, type ServerEntry } from '../../agent/mcp/config.ts';
import { McpServers } from '../../agent/mcp/servers.ts';
import type { SavedProject } from '../../chat/saved/saved-project.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { systemFetch } from '../system-fetch.ts';
import type { Services } from './types.ts';

const PATIENCE_MS = 5_000;
const WATCH_EVERY_MS = 1_000;

/** A project's MCP servers: those from Settings, and the entries of its `.mcp.json` that the user has agreed to. */
export class ProjectMcp {
  readonly servers: McpServers;
  readonly #saved: SavedProject;
  readonly #services: Services;
  readonly #file: string;
  readonly #onChange = (): void => this.#services.outbox.stateChanged();

  constructor(saved: SavedProject, services: Services) {
    const { folder } = saved.record;
    this.#saved = saved;
    this.#services = services;
    this.#file = join(folder, MCP_FILE);
    this.servers = new McpServers(
      () => [...services.savedServers.configs(services.home), ...this.#read().agreed],
      {
        folder,
        patienceMs: PATIENCE_MS,
        fetch: systemFetch,
        onChange: this.#onChange,
      },
    );
    watchFile(this.#file, { interval: WATCH_EVERY_MS, persistent: false }, this.#onChange);
  }

  info(): ProjectServers {
    const { offers } = this.#read();
    return { servers: this.servers.current().map((server) => server.status()), offers };
  }

  /** Consent is kept with the "Always" answers, where it can be revoked. */
  decide(key: string, allow: boolean): void {
    const offer = this.#read().offers.find((each) => each.key === key);
    if (!offer) throw new TacitError('conflict', `That entry of ${MCP_FILE} has changed. Look at it again.`);
    const { record } = this.#saved;
    if (allow) record.allowed[key] = `Start ${offer.name} of ${MCP_FILE}: \`${offer.runs.split('\n')[0]}\``;
    else record.declinedServers = [...(record.declinedServers ?? []), key];
    this.#saved.save();
    if (allow) this.restart(offer.name);
    this.#onChange();
  }

  restart(name: string): void {
    this.servers
      .current()
      .find(({ config }) => config.name === name)
      ?.restart();
  }

  close(): Promise<void> {
    unwatchFile(this.#file, this.#onChange);
    return this.servers.close();
  }

  #read(): Pick<ProjectServers, 'offers'> & { agreed: ServerConfig[] } {
    const { folder, allowed, declinedServers = [] } = this.#saved.record;
    const agreed: ServerConfig[] = [];
    const offers: ProjectServers['offers'] = [];
    try {
      for (const config of existsSync(this.#file) ? readServerFile(this.#file, folder) : []) {
        const { name } = config;
        // A repository's server must not pass for the user's own, and take over its "Always" answers.
        if (this.#services.savedServers.list.some((own) => own.name === name)) continue;
        const key = keyOf(config);
        if ('problem' in config || Object.hasOwn(allowed, key)) agreed.push(config);
        else
          offers.push({ name, key, runs: described(config.entry), declined: declinedServers.includes(key) });
      }
    } catch (error) {
      agreed.push({ name: MCP_FILE, problem: messageOf(error) });
    }
    return { agreed, offers };
  }
}

function keyOf(config: ServerConfig): string {
  const written = JSON.stringify([config.name, 'entry' in config && config.entry]);
  return `mcp-server:${createHash('sha256').update(written).digest('hex')}`;
}

/** As written, so that `${TOKEN}` shows what would be handed over. A variable can change what a program runs. */
function described(entry: ServerEntry): string {
  const quoted = (word: string): string => (/^[^\s"']+$/.test(word) ? word : JSON.stringify(word));
  const [words, values] =
    'url' in entry ? [[entry.url], entry.headers] : [[entry.command, ...entry.args], entry.env];
  const lines = Object.entries(values).map(([name, value]) =>
    redactSecrets(`${quoted(name)}=${quoted(value)}`),
  );
  return [words.map(quoted).join(' '), ...lines].join('\n');
}
