// Turns what a server or the network said into an error that a person can act on.
import * as z from 'zod';
import { PROTOCOL_NAMES } from '../../shared/presets.ts';
import { parseJsonAs } from '../platform/json.ts';
import type { Endpoint } from './endpoint.ts';
import { type Cause, ERROR_PATTERNS } from './error-patterns.ts';
import { type FailureKind, ModelError, type Refusal } from './errors.ts';

/** How much of a server's message is read, so that no pattern is slow on a huge one. */
const MAX_READ_LENGTH = 2_000;
const MAX_QUOTE_LENGTH = 400;

const STATUS_CAUSES: Record<number, Cause> = {
  401: 'key',
  402: 'balance',
  403: 'access',
  404: 'address',
  405: 'address',
  408: 'outage',
  409: 'outage',
  413: 'overflow',
  429: 'rate-limit',
  501: 'address',
};

const label = z.union([z.string(), z.number()]).optional().catch(undefined);
const errorBody = z.object({
  error: z.unknown().optional(),
  message: label,
  detail: z.unknown().optional(),
  code: label,
  type: label,
  param: label,
  metadata: z.object({ raw: z.unknown() }).optional().catch(undefined),
});

/** The innermost error of a body. Gemini wraps its own in an array, and OpenRouter a provider's in `metadata.raw`. */
function errorIn(body: unknown): { codes: (string | number)[]; text: string } {
  if (Array.isArray(body) && errorBody.safeParse(body[0]).data?.error) return errorIn(body[0]);
  if (typeof body === 'string') {
    const parsed = parseJsonAs(body, z.union([z.looseObject({}), z.array(z.unknown())]));
    return parsed ? errorIn(parsed) : { codes: [], text: body };
  }
  const { error, message, detail, code, type, param, metadata } = errorBody.safeParse(body).data ?? {};
  const codes = [code, type === 'error' ? undefined : type, param].filter((one) => one !== undefined);
  const wrapped = metadata?.raw || (typeof error === 'string' && message ? undefined : error);
  if (wrapped) {
    const inner = errorIn(wrapped);
    return { codes: [...inner.codes, ...codes], text: inner.text };
  }
  const said = message ?? detail ?? body ?? '';
  return { codes, text: typeof said === 'string' ? said : JSON.stringify(said) };
}

/** `response` is absent for an error inside a stream or a 200 reply, which may name a status as its code. */
export function refusalError(body: unknown, endpoint: Endpoint, response?: Response): ModelError {
  const { codes, text } = errorIn(body);
  const status = response?.status ?? codes.map(Number).find((code) => code >= 400 && code < 600);
  const code = withoutKey(codes.join(' '), endpoint);
  const message = /^\s*(<[!?a-z]+[ >]|\{\}$)/i.test(text)
    ? ''
    : withoutKey(text, endpoint).replace(/\s+/g, ' ').trim();
  const cause =
    ERROR_PATTERNS.find(({ pattern }) => pattern.test(`${code} ${message}`))?.cause ??
    STATUS_CAUSES[status ?? 0];
  const retryAfterMs = retryAfter(response?.headers.get('retry-after')) ?? waitNamedIn(message);
  const quote = message.slice(0, MAX_QUOTE_LENGTH);
  const refusal: Refusal = { status, cause, code, message, quote, retryAfterMs };
  const [kind, advice] = adviceFor(refusal, endpoint);
  return new ModelError(kind, quote ? `${advice} The server said: ${quote}` : advice, refusal);
}

function adviceFor(
  { cause, status = 0 }: Pick<Refusal, 'cause' | 'status'>,
  endpoint: Endpoint,
): [FailureKind, string] {
  const { address, key, model } = endpoint;
  const byCause: Record<Cause, [FailureKind, string]> = {
    overflow: ['overflow', "The request is too long for the model. Set its window to the server's real one."],
    'account-size': [
      'overflow',
      `The request is too long for this account's limit of tokens a minute at ${address}, so waiting will not help. Set the window below that limit, or raise the limit.`,
    ],
    'rate-limit': ['busy', `${address} is limiting the rate of requests. Wait a little, then retry.`],
    outage: ['busy', `${address} failed${status ? ` with status ${status}` : ''}. Retry in a moment.`],
    'bad-call': [
      'busy',
      `${model} wrote a tool call that ${address} could not read. Retry, or choose another model.`,
    ],
    'plan-limit': [
      'setup',
      `Your plan's usage limit at ${address} is reached. Choose another model until it resets, or change the plan.`,
    ],
    balance: ['setup', `The quota or balance at ${address} is used up. Add credit, or choose another model.`],
    key: [
      'setup',
      key ? `${address} did not accept the API key. Check the key.` : `${address} needs an API key.`,
    ],
    access: ['setup', `${address} refused access. Check that the API key may use this model.`],
    model: ['setup', `${address} has no model called "${model}". Check the model's name.`],
    unserved: [
      'setup',
      `${address} has no provider of ${model} that this account may use. Choose another model.`,
    ],
    'server-memory': [
      'setup',
      `${model} does not fit in the server's memory. Choose a smaller model or window.`,
    ],
    address: ['setup', wrongAddress(endpoint)],
    responses: [
      'setup',
      `${model} needs the Responses API, which ${address} does not serve. Choose another model or server.`,
    ],
    filter: [
      'reply',
      `The content filter at ${address} stopped the reply. Reword the message, or choose another model.`,
    ],
  };
  if (cause || status >= 500) return byCause[cause ?? 'outage'];
  if (status)
    return ['setup', `${address} refused the request with status ${status}. Check the model's settings.`];
  return ['reply', `${address} reported an error in place of a reply. Retry, or choose another model.`];
}

/** For a cause that shows in a reply, where the server refused nothing. */
export function errorFor(cause: Cause, endpoint: Endpoint): ModelError {
  return new ModelError(...adviceFor({ cause }, endpoint));
}

function wrongAddress({ address, protocol }: Endpoint): string {
  const hint = address.endsWith('/v1') || protocol === 'anthropic' ? '' : '; on many servers it ends in /v1';
  if (protocol === 'chat')
    return `${address} does not answer as an OpenAI-compatible server. Check the base URL${hint}.`;
  return `${address} does not answer in the ${PROTOCOL_NAMES[protocol]} protocol. Choose another, or check the base URL${hint}.`;
}

/** Knows the codes of both Node's and Chromium's network stacks. */
export function networkError(error: unknown, endpoint: Endpoint): ModelError {
  const { address } = endpoint;
  const causes = causesOf(error);
  const said = causes.join(' ');
  if (/ECONNREFUSED|CONNECTION_REFUSED/.test(said)) {
    return new ModelError(
      'setup',
      `Could not reach ${address}: nothing is listening there. Start the server, or check the base URL.`,
    );
  }
  if (/ENOTFOUND|EAI_AGAIN|NAME_NOT_RESOLVED|INTERNET_DISCONNECTED/.test(said)) {
    return new ModelError(
      'setup',
      `Could not reach ${address}: its host was not found. Check the base URL and your network.`,
    );
  }
  if (/CERT|SSL|TLS|UNABLE_TO_VERIFY/.test(said)) {
    return new ModelError(
      'setup',
      `Could not reach ${address} securely. Check its certificate, and whether the base URL should start with http://.`,
    );
  }
  const reason = withoutKey(causes.at(-1) ?? 'no reason given', endpoint);
  return new ModelError(
    'busy',
    `Could not reach ${address} (${reason}). Check the base URL and your network, then retry.`,
  );
}

function causesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  const code = 'code' in error && error.code ? `${error.code} ` : '';
  return [`${code}${error.message}`.trim(), ...causesOf(error.cause)];
}

function withoutKey(text: string, { key, query }: Endpoint): string {
  // A short placeholder such as "none" is no secret, and hiding it would garble the words around it.
  const secrets = [key ?? '', ...Object.values(query)].filter((secret) => secret.length >= 5);
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, '[key]'), text)
    .slice(0, MAX_READ_LENGTH)
    .replace(/(?<![\w-])[\w-]+\*{3,}[\w-]*/g, '[key]');
}

function retryAfter(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const wait = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Gemini and OpenAI name the wait in the message: "Please retry in 2.1s". */
function waitNamedIn(message: string): number | undefined {
  const [, amount, unit] = /(?:retry|try again) in (\d+(?:\.\d+)?)(ms|s)\b/i.exec(message) ?? [];
  return amount ? Number(amount) * (unit === 's' ? 1000 : 1) : undefined;
}
