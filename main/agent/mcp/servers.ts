import { isDeepStrictEqual } from 'node:util';
import type { ServerConfig } from './config.ts';
import { McpServer, type ServerHost } from './server.ts';

/** The MCP servers of one project, which its chats share. */
export class McpServers {
  readonly #configs: () => ServerConfig[];
  readonly #host: ServerHost;
  #servers: McpServer[] = [];
  #closed = false;

  /** `configs` gives the servers that may run at that moment. */
  constructor(configs: () => ServerConfig[], host: ServerHost) {
    this.#configs = configs;
    this.#host = host;
  }

  /** Reads the configuration again, and stops each server that it no longer holds as it was. Starts none. */
  current(): McpServer[] {
    const before = this.#servers;
    this.#servers = (this.#closed ? [] : this.#configs()).map(
      (config) =>
        before.find((old) => isDeepStrictEqual(old.config, config)) ?? new McpServer(config, this.#host),
    );
    for (const old of before) if (!this.#servers.includes(old)) void old.stop();
    return this.#servers;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all(this.#servers.map((server) => server.stop()));
  }
}
