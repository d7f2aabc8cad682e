// HTTP for every protocol. The SDKs make the requests; their stream readers are not used, because they hide
// keep-alives, read on after the end, and copy the rest of a burst for each event in it.
import { createParser } from 'eventsource-parser';
import * as z from 'zod';
import { errorFor, networkError, refusalError } from './diagnosis.ts';
import type { Endpoint } from './endpoint.ts';
import { ModelError } from './errors.ts';
import type { SdkOptions } from './protocols/adapter.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** For one event, or one body that is not streamed. */
const MAX_JSON_LENGTH = 16 * 1024 * 1024;

export interface Route {
  endpoint: Endpoint;
  fetch?: typeof fetch;
  signal: AbortSignal;
  /** Called when any byte arrives. */
  heard?(): void;
}

/** Has an SDK send its request along the route. */
export async function sendBySdk(
  route: Route,
  send: (options: SdkOptions) => Promise<Response>,
): Promise<Response> {
  // Kept here, because the SDKs replace what their fetch throws with errors of their own.
  let failure: unknown;
  return send({
    baseURL: route.endpoint.address,
    defaultQuery: route.endpoint.query,
    // Given no key, an SDK looks for one in the environment and on disk. This one is never sent.
    apiKey: 'placeholder',
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: 'off',
    fetch: (url, init) =>
      request(route, url, init).catch((error: unknown) => {
        failure = error;
        throw error;
      }),
  }).catch((error: unknown) => {
    throw failure ?? error;
  });
}

export async function getJson(
  route: Route,
  url: string,
  query: Record<string, string> = {},
): Promise<unknown> {
  const search = String(new URLSearchParams({ ...query, ...route.endpoint.query }));
  const response = await request(route, search ? `${url}?${search}` : url);
  return parseBody(await wholeText(textOf(response, route), route), route.endpoint);
}

/** The SDKs fill headers from the environment, whatever the server, so none of theirs is sent. */
async function request(route: Route, url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const { endpoint, signal } = route;
  const send = route.fetch ?? (await import('./node-fetch.ts')).fetchWithoutTimeout;
  const { address, key, protocol } = endpoint;
  const isAnthropicsOwn = protocol === 'anthropic' && new URL(address).host === 'api.anthropic.com';
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'Tacit',
    ...(protocol === 'anthropic' && { 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),
    // vLLM and Ollama's cloud read only this header, in any protocol. Anthropic takes it for an OAuth token.
    ...(key && !isAnthropicsOwn && { authorization: `Bearer ${key}` }),
  };
  const response = await send(url, { method: init?.method, body: init?.body, headers, signal }).catch(
    (error: unknown) => {
      throw signal.aborted ? signal.reason : networkError(error, endpoint);
    },
  );
  if (response.ok) return response;
  const body = await wholeText(textOf(response, route), route).catch(() => '');
  signal.throwIfAborted();
  throw refusalError(body, endpoint, response);
}

/** The events of a streamed reply, or the whole reply from a server that does not stream. */
export async function* eventsOf(response: Response, route: Route): AsyncGenerator<unknown> {
  const { endpoint } = route;
  const arrived: string[] = [];
  const parser = createParser({
    maxBufferSize: MAX_JSON_LENGTH,
    onEvent: ({ data }) => arrived.push(data),
    onError({ type }) {
      if (type === 'max-buffer-size-exceeded') throw unreadable(endpoint);
    },
  });
  const pieces = textOf(response, route);
  let streams = false;
  // The content type is often wrong, so the first character tells a stream from one body. The blank line that is
  // added at the end completes a last event which lacks its own.
  for await (const piece of endedBy('\n\n', pieces)) {
    if (!streams && !piece.trim()) continue;
    if (!streams && !/^\s*[:deir]/.test(piece)) {
      yield parseBody(piece + (await wholeText(pieces, route)), endpoint);
      return;
    }
    streams = true;
    parser.feed(piece);
    for (const data of arrived.splice(0)) {
      if (data.startsWith('[DONE]')) return;
      if (data.trim()) yield parseBody(data, endpoint, unreadable);
    }
  }
}

async function* endedBy(end: string, pieces: AsyncIterable<string>): AsyncGenerator<string> {
  yield* pieces;
  yield end;
}

/** Hangs up when its reader stops early. */
async function* textOf(response: Response, { endpoint, signal, heard }: Route): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  try {
    for await (const bytes of response.body ?? []) {
      heard?.();
      yield decoder.decode(bytes, { stream: true });
    }
  } catch {
    throw signal.aborted ? signal.reason : dropped(endpoint);
  }
}

async function wholeText(pieces: AsyncIterable<string>, { endpoint }: Route): Promise<string> {
  let text = '';
  for await (const piece of pieces) {
    text += piece;
    if (text.length > MAX_JSON_LENGTH) throw unreadable(endpoint);
  }
  return text;
}

/** The ways in which servers report an error under status 200. */
const failed = z
  .looseObject({ error: z.unknown(), type: z.unknown(), object: z.unknown(), response: z.unknown() })
  .partial();

function parseBody(text: string, endpoint: Endpoint, notJson = notThisProtocol): unknown {
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw notJson(endpoint);
  }
  const { error, type, object, response } = failed.safeParse(Array.isArray(body) ? body[0] : body).data ?? {};
  if (error || type === 'error' || object === 'error') throw refusalError(body, endpoint);
  if (type === 'response.failed' && failed.safeParse(response).data?.error)
    throw refusalError(response, endpoint);
  return body;
}

export function notThisProtocol(endpoint: Endpoint): ModelError {
  return errorFor('address', endpoint);
}

export function dropped({ address }: Endpoint): ModelError {
  return new ModelError(
    'reply',
    `${address} dropped the connection before the reply was finished. Retry to ask again.`,
  );
}

function unreadable({ address }: Endpoint): ModelError {
  return new ModelError('reply', `${address} sent a reply that could not be read. Retry to ask again.`);
}
