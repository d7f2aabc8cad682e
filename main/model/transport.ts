// The only file that loads `openai`. Import it dynamically, so that start-up does not pay for it.
import { APIConnectionError, APIError, OpenAI } from 'openai';
import { Stream } from 'openai/streaming';
import { networkError, refusalError, refusalOf, wrongAddress } from './diagnosis.ts';
import type { Endpoint } from './endpoint.ts';
import { ModelError } from './errors.ts';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export type RequestBody = OpenAI.Chat.ChatCompletionCreateParams;

export interface Route {
  endpoint: Endpoint;
  fetch?: typeof fetch;
  signal: AbortSignal;
}

class Client extends OpenAI {
  /** The package keeps only a body's `error` field, and vLLM and many gateways have none. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, errorIn(body) ?? body ?? text, undefined, headers);
  }
}

/** The chunks of a streamed reply, or the whole completion from a server that does not stream. */
export async function* requestCompletion(route: Route, body: RequestBody): AsyncGenerator<unknown> {
  const client = clientFor(route);
  try {
    const response = await client.chat.completions.create(body, { signal: route.signal }).asResponse();
    if (response.headers.get('content-type')?.includes('event-stream')) {
      yield* Stream.fromSSEResponse(response, new AbortController(), client);
      return;
    }
    const text = await response.text();
    if (/^(data:|event:|:)/.test(text.trimStart())) {
      yield* Stream.fromSSEResponse(new Response(text), new AbortController(), client);
    } else {
      yield parseBody(text, route.endpoint);
    }
  } catch (error) {
    throw explain(error, route, body.model);
  }
}

export async function requestModels(route: Route): Promise<unknown> {
  try {
    const response = await clientFor(route).models.list({ signal: route.signal }).asResponse();
    return parseBody(await response.text(), route.endpoint);
  } catch (error) {
    throw explain(error, route);
  }
}

function clientFor({ endpoint, fetch: send = fetch, signal }: Route): Client {
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    'user-agent': 'Tacit',
    ...(endpoint.key && { authorization: `Bearer ${endpoint.key}` }),
  };
  return new Client({
    baseURL: endpoint.address,
    defaultQuery: endpoint.query,
    // The package refuses an empty key. This one is never sent.
    apiKey: 'placeholder',
    maxRetries: 0,
    timeout: LONGEST_TIMER_MS,
    logLevel: 'off',
    // The package fills headers from the environment, whatever the server, so all of its own are replaced.
    fetch: (url, init) => send(url, { method: init?.method, body: init?.body, headers, signal }),
  });
}

function parseBody(text: string, endpoint: Endpoint): unknown {
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch {
    throw new ModelError('setup', wrongAddress(endpoint.address));
  }
  const error = errorIn(body);
  if (error) throw new APIError(undefined, error, undefined, undefined);
  return body;
}

function errorIn(body: unknown): object | undefined {
  if (typeof body !== 'object' || body === null) return undefined;
  if ('error' in body && body.error) {
    if (typeof body.error === 'object') return body.error;
    return { message: body.error, ...body };
  }
  return 'object' in body && body.object === 'error' ? body : undefined;
}

function explain(error: unknown, { endpoint, signal }: Route, model?: string): unknown {
  if (signal.aborted) return signal.reason;
  if (error instanceof ModelError) return error;
  if (error instanceof APIConnectionError) return networkError(error, endpoint);
  if (error instanceof APIError) {
    return refusalError(refusalOf(error.error, endpoint, error.status, error.headers), endpoint, model);
  }
  const what =
    error instanceof SyntaxError
      ? 'sent a reply that could not be read'
      : 'dropped the connection before the reply was finished';
  return new ModelError('reply', `${endpoint.address} ${what}. Retry to ask again.`);
}
