// A model server on loopback, in all three protocols, that says what a test tells it to.
//
//   const provider = await startProvider();
//   provider.chat.reply(callTool('read_file', { path: 'a.ts' }), 'It exports one function.');
//   const held = provider.extraction.hold(memoryChanges({ action: 'add', … }));
//   await held.arrived;
//   held.release();
//   expect(provider.chat.last().system).toContain('staging');
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readText } from 'node:stream/consumers';
import { PROTOCOLS, type Protocol } from '../shared/presets.ts';
import { type Reply, sendJson, sendReply } from './scripted-reply.ts';
import { readRequest, type SentRequest } from './scripted-request.ts';
import { StrictMode } from './scripted-rules.ts';

export type { Reply, SentRequest };

/** A string is a reply with that text. */
type Scripted = string | Reply | ((request: SentRequest) => string | Reply | Promise<string | Reply>);

interface Held {
  arrived: Promise<SentRequest>;
  release(): void;
}

/** The replies to one kind of request, and the requests that came. */
class Script {
  readonly requests: SentRequest[] = [];
  readonly #queue: Scripted[] = [];
  readonly #byWords = new Map<string, Script>();
  #fallback: Scripted;

  constructor(fallback: Scripted) {
    this.#fallback = fallback;
  }

  /** Queues replies, one for each request to come. */
  reply(...replies: Scripted[]): void {
    this.#queue.push(...replies);
  }

  /** A queue for the requests that hold these words, which an earlier turn's late request cannot take from. */
  about(words: string): Pick<Script, 'reply' | 'hold'> {
    const script = this.#byWords.get(words) ?? new Script(this.#fallback);
    this.#byWords.set(words, script);
    return script;
  }

  /** Sets the reply for whenever the queue is empty. */
  always(reply: Scripted): void {
    this.#fallback = reply;
  }

  /** Queues a reply that waits to be released. With `after`, that much of its text is streamed first. */
  hold(reply: string | Reply, { after = '' } = {}): Held {
    let release = (): void => {};
    const until = new Promise<void>((resolve) => {
      release = resolve;
    });
    const arrived = new Promise<SentRequest>((resolve) => {
      this.reply((request) => {
        resolve(request);
        return { ...asReply(reply), pause: { after, until } };
      });
    });
    return { arrived, release };
  }

  last(): SentRequest {
    const request = this.requests.at(-1);
    if (!request) throw new Error('The provider has had no such request.');
    return request;
  }

  async answer(request: SentRequest): Promise<Reply> {
    this.requests.push(request);
    const [, script = this] =
      [...this.#byWords].find(([words, each]) => each.#queue.length > 0 && request.text.includes(words)) ??
      [];
    const next = script.#queue.shift() ?? this.#fallback;
    return asReply(typeof next === 'function' ? await next(request) : next);
  }
}

export interface Provider {
  baseUrl: string;
  model: string;
  /** Connects the command line, or a window with no saved profile. */
  env: Record<string, string>;
  /** Answers "OK." unless told otherwise. */
  chat: Script;
  /** Requests with no tools whose prompt names `memory_changes`. Answers with no changes. */
  extraction: Script;
  /** Requests to summarise a long chat. */
  summary: Script;
  /** Every completion request of any kind, in order, also those refused for their key. */
  requests: SentRequest[];
  /** What strict mode said against requests. */
  complaints: string[];
  close(): Promise<void>;
}

export interface ProviderOptions {
  /** Any other key is answered with 401. */
  key?: string;
  /** What `/models` lists. With `false`, there is no such route. */
  models?: string[] | false;
  /** Those that it has a route for. By default all. */
  protocols?: readonly Protocol[];
  /** The JSON to answer a GET of each path with. */
  pages?: Record<string, unknown>;
  /** The id of a preset. The server then imitates that provider, and refuses what its rules forbid. */
  strict?: string;
}

const MODEL = 'scripted';
export const PATHS: Record<Protocol, string> = {
  chat: '/v1/chat/completions',
  responses: '/v1/responses',
  anthropic: '/v1/messages',
};

export function callTool(name: string, args: unknown = {}): Reply {
  return { calls: [{ name, args }] };
}

export function memoryChanges(...changes: Record<string, unknown>[]): Reply {
  return { text: JSON.stringify({ memory_changes: changes }) };
}

/** An error in OpenAI's shape. It asks for no wait, so that retries cost a test no time. */
export function httpError(status: number, message: string, fields: Record<string, unknown> = {}): Reply {
  return { status, headers: { 'retry-after': '0' }, body: { error: { message, ...fields } } };
}

export async function startProvider(options: ProviderOptions = {}): Promise<Provider> {
  const { key, models = [MODEL], protocols = PROTOCOLS, pages = {} } = options;
  const strict = options.strict ? new StrictMode(options.strict) : undefined;
  const complaints: string[] = [];
  const chat = new Script('OK.');
  const extraction = new Script(memoryChanges());
  const summary = new Script('The work so far, in short.');
  const requests: SentRequest[] = [];

  function scriptFor(request: SentRequest): Script {
    if (request.tools.length > 0) return chat;
    if (request.text.startsWith('Summarise the conversation below')) return summary;
    return request.text.includes('memory_changes') ? extraction : chat;
  }

  async function replyTo(request: SentRequest): Promise<Reply> {
    const complaint = strict?.complaintAbout(request);
    if (complaint) {
      complaints.push(complaint);
      return httpError(400, complaint);
    }
    const reply = await scriptFor(request).answer(request);
    return strict?.imitate(reply, request) ?? reply;
  }

  async function serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    const path = incoming.url?.split('?')[0] ?? '';
    const protocol = protocols.find((served) => incoming.method === 'POST' && PATHS[served] === path);
    const request = protocol && (await record(protocol, incoming, response));
    if (request) requests.push(request);
    const { headers } = incoming;
    const given = headers['anthropic-version']
      ? headers['x-api-key']
      : headers.authorization?.replace(/^Bearer /, '');
    if (key && given !== key) {
      // Real servers repeat the key like this, and a client must not pass it on.
      const error = { message: `Incorrect API key provided: ${given}`, code: 'invalid_api_key' };
      sendJson(response, 401, { error });
    } else if (request) {
      await sendReply(response, await replyTo(request), request);
    } else if (path in pages) {
      sendJson(response, 200, pages[path]);
    } else if (path === '/v1/models' && models) {
      sendJson(response, 200, { object: 'list', data: models.map((id) => ({ id, object: 'model' })) });
    } else {
      response.writeHead(404, { 'content-type': 'text/plain' }).end('404 page not found');
    }
  }

  const server = createServer((incoming, response) => {
    serve(incoming, response).catch((error) => {
      if (response.headersSent) response.destroy();
      else sendJson(response, 400, { error: { message: `The script failed: ${error}` } });
    });
  });
  // An idle connection that the server closes can race with the client's next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;

  return {
    baseUrl,
    model: MODEL,
    env: { OPENAI_BASE_URL: baseUrl, OPENAI_MODEL: MODEL, OPENAI_API_KEY: key ?? 'scripted-key' },
    chat,
    extraction,
    summary,
    requests,
    complaints,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function record(
  protocol: Protocol,
  incoming: IncomingMessage,
  response: ServerResponse,
): Promise<SentRequest> {
  const request = readRequest(protocol, incoming.headers, await readText(incoming));
  response.on('close', () => {
    request.abandoned = !response.writableEnded;
  });
  return request;
}

function asReply(reply: string | Reply): Reply {
  return typeof reply === 'string' ? { text: reply } : reply;
}
