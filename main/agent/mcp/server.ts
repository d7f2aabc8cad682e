// One server's life: started on first use, and again on the call after a failure.
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { messageOf, TacitError } from '../../../shared/errors.ts';
import type { ServerStatus } from '../../../shared/mcp.ts';
import { within } from '../../platform/pacing.ts';
import { commandEnvironment } from '../../platform/process-environment.ts';
import { CommandOutput } from '../command-output.ts';
import { unlessStopped } from '../unless-stopped.ts';
import { expanded, type ServerConfig, type ServerEntry } from './config.ts';
import type { Connection, ServerTool } from './connection.ts';

const STDERR_TOKENS = 300;
/** Shorter values, such as `1` or `debug`, are no secrets, and hiding them would garble the text. */
const SHORTEST_SECRET = 8;

export interface ServerHost {
  folder: string;
  /** How long after a server's start a turn still waits for it. */
  patienceMs: number;
  /** For a server over HTTP, where Node's own will not do. */
  fetch?: typeof fetch;
  onChange?(): void;
}

/** One start of a server, until it fails or is stopped. */
interface Run {
  state: 'starting' | 'ready' | 'failed';
  failure?: string;
  connection?: Connection;
  stderr: CommandOutput;
  secrets: string[];
  started?: Promise<void>;
  waited?: Promise<void>;
  closed?: Promise<void>;
}

export class McpServer {
  readonly config: ServerConfig;
  /** They stay after a failure, so that the prompt does not change and a call can start the server again. */
  tools: ServerTool[] = [];
  readonly #host: ServerHost;
  #run?: Run;

  constructor(config: ServerConfig, host: ServerHost) {
    this.config = config;
    this.#host = host;
  }

  status(): ServerStatus {
    const { name } = this.config;
    if ('problem' in this.config) return { name, state: 'failed', tools: 0, failure: this.config.problem };
    return { name, state: this.#run?.state ?? 'idle', tools: this.tools.length, failure: this.#run?.failure };
  }

  /** Starts it if it never was. Only the first turn waits for a slow one, and briefly. */
  async wake(): Promise<void> {
    await (this.#run ?? this.restart()).waited;
  }

  restart(): Run {
    const run: Run = { state: 'starting', stderr: new CommandOutput(), secrets: [] };
    // The old process may hold a port or a lock that the new one needs.
    run.started = this.stop()
      .then(() => this.#open(run))
      .catch((error: unknown) => this.#end(run, messageOf(error)));
    run.waited = within(run.started, this.#host.patienceMs);
    this.#run = run;
    this.#host.onChange?.();
    return run;
  }

  async call(tool: string, args: Record<string, unknown>, signal: AbortSignal): Promise<CallToolResult> {
    const run = this.#run && this.#run.state !== 'failed' ? this.#run : this.restart();
    await unlessStopped(run.started ?? Promise.resolve(), signal);
    try {
      if (run.state === 'ready' && run.connection) return await run.connection.call(tool, args, signal);
    } catch (error) {
      signal.throwIfAborted();
      this.#end(run, messageOf(error));
    }
    const failed = `The MCP server ${this.config.name} failed, and is started again on the next call.`;
    throw new TacitError('closed', `${failed} ${run.failure}`);
  }

  async stop(): Promise<void> {
    const run = this.#run;
    if (run) this.#end(run, 'It was stopped.');
    await run?.closed;
  }

  async #open(run: Run): Promise<void> {
    if ('problem' in this.config) throw new Error(this.config.problem);
    const { folder, fetch, onChange } = this.#host;
    const entry = expanded(this.config.entry, {
      ...process.env,
      CLAUDE_PROJECT_DIR: folder,
      workspaceFolder: folder,
    });
    run.secrets = secretsOf(entry);
    const [{ connectionTo }, env] = await Promise.all([
      import('./connection.ts'),
      'url' in entry ? {} : commandEnvironment(process.env),
    ]);
    if (run.state === 'failed') return;
    run.connection = connectionTo(entry, {
      folder,
      fetch,
      cwd: this.config.cwd,
      env: { ...env, CLAUDE_PROJECT_DIR: folder },
      onStderr: (text) => run.stderr.add(text),
      onBroken: (cause) => this.#end(run, cause),
      onTools: (tools) => {
        this.tools = tools;
        onChange?.();
      },
    });
    await run.connection.open();
    if (run.state === 'starting') run.state = 'ready';
    onChange?.();
  }

  /** The first cause is the true one: the others follow from closing. */
  #end(run: Run, cause: string): void {
    if (run.state === 'failed') return;
    run.state = 'failed';
    const said = `${cause}\n${run.stderr.tail(STDERR_TOKENS)}`.trim();
    run.failure = run.secrets.reduce((text, secret) => text.replaceAll(secret, '[hidden]'), said);
    run.closed = run.connection?.close();
    this.#host.onChange?.();
  }
}

/** A server that fails often repeats what it was given. Word by word, for the token of `Bearer <token>`. */
function secretsOf(entry: ServerEntry): string[] {
  return Object.values('url' in entry ? entry.headers : entry.env)
    .flatMap((value) => [value, ...value.split(/\s+/)])
    .filter((word) => word.length >= SHORTEST_SECRET);
}
