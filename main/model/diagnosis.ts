// Turns what a server or the network said into an error that a person can act on.
import * as z from 'zod';
import type { Endpoint } from './endpoint.ts';
import { type FailureKind, ModelError, type Refusal } from './errors.ts';

const MAX_QUOTE_LENGTH = 400;

const OVERFLOW =
  /context_length_exceeded|exceed_context_size|maximum context length|context (length|window|size) (is |was |has been )?exceeded|exceeds? .{0,40}context|(greater|longer|larger) than .{0,30}(context|maximum model) length|context the overflows|(prompt|input) (is )?too long|prompt exceeds max/i;
/** Z.ai's numeric codes. */
const OVERFLOW_CODE = /\b(1261|1210)\b/;
const QUOTA =
  /insufficient[_ ](quota|balance|credits?|funds)|exceeded your current quota|credit balance|out of credits|billing_|usage limit/i;
const BAD_KEY = /invalid[_ ]api[_ ]key|(incorrect|missing) api key|api key (is )?(not valid|invalid)/i;
const UNKNOWN_MODEL =
  /model_not_found|\bmodel\b.{0,120}(not found|not exist)|(unknown|invalid|no such|not a valid) model/i;

const label = z.union([z.string(), z.number()]).optional().catch(undefined);
const errorBody = z.object({
  message: label,
  detail: z.unknown().optional(),
  code: label,
  type: label,
  param: label,
});

/** `error` is the body's `error` field, or the whole body where a server has no such field. */
export function refusalOf(error: unknown, endpoint: Endpoint, status?: number, headers?: Headers): Refusal {
  const { message, detail, code, type, param } = errorBody.safeParse(error).data ?? {};
  const said = message ?? detail ?? error ?? '';
  const text = typeof said === 'string' ? said : JSON.stringify(said);
  return {
    status,
    code: withoutKey([code, type, param].filter(Boolean).join(' '), endpoint),
    message: /^\s*(<|\{\}$)/.test(text) ? '' : withoutKey(text, endpoint).replace(/\s+/g, ' ').trim(),
    retryAfterMs: retryAfter(headers?.get('retry-after')),
  };
}

export function refusalError(refusal: Refusal, endpoint: Endpoint, model?: string): ModelError {
  const [kind, advice] = diagnose(refusal, endpoint, model);
  const quote = refusal.message && ` The server said: ${refusal.message.slice(0, MAX_QUOTE_LENGTH)}`;
  return new ModelError(kind, advice + quote, refusal);
}

function diagnose(refusal: Refusal, { address, key }: Endpoint, model?: string): [FailureKind, string] {
  const { status = 0, code, message } = refusal;
  const said = `${code} ${message}`;
  if (status === 413 || OVERFLOW.test(said) || OVERFLOW_CODE.test(code)) {
    return ['overflow', "The request is too long for the model. Set its window to the server's real one."];
  }
  if (status === 402 || QUOTA.test(said)) {
    return ['setup', `The quota or balance at ${address} is used up. Add credit, or choose another model.`];
  }
  if (status === 401 || BAD_KEY.test(said)) {
    return [
      'setup',
      key ? `${address} did not accept the API key. Check the key.` : `${address} needs an API key.`,
    ];
  }
  if (status === 403)
    return ['setup', `${address} refused access. Check that the API key may use this model.`];
  if (model && UNKNOWN_MODEL.test(said)) {
    return ['setup', `${address} has no model called "${model}". Check the model's name.`];
  }
  if (status === 404 || status === 405) return ['setup', wrongAddress(address)];
  if (status === 429)
    return ['busy', `${address} is limiting the rate of requests. Wait a little, then retry.`];
  if (status === 408 || status === 409 || status >= 500) {
    return ['busy', `${address} failed with status ${status}. Retry in a moment.`];
  }
  if (status)
    return ['setup', `${address} refused the request with status ${status}. Check the model's settings.`];
  return ['reply', `${address} reported an error in place of a reply. Retry, or choose another model.`];
}

export function wrongAddress(address: string): string {
  const hint = address.endsWith('/v1') ? '' : '; on many servers it ends in /v1';
  return `${address} does not answer as an OpenAI-compatible server. Check the base URL${hint}.`;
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
    .replace(/[\w-]+\*{3,}[\w-]*/g, '[key]');
}

function retryAfter(header: string | null | undefined): number | undefined {
  if (!header) return undefined;
  const wait = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}
