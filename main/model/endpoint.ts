import { type Protocol, protocolOf } from '../../shared/presets.ts';
import { ModelError } from './errors.ts';
import type { Connection } from './types.ts';

/** Where requests go, checked. `address` is safe to show: it has no query, which may hold a token. */
export interface Endpoint {
  address: string;
  query: Record<string, string>;
  key: string | undefined;
  protocol: Protocol;
  model: string;
}

/** A connection that may have no model yet. */
export type Server = Pick<Connection, 'baseUrl' | 'key'> & Partial<Connection>;

/** One spelling for each server. Nothing is appended: the path before `/chat/completions` is the server's own. */
export function addressOf(baseUrl: string): string | undefined {
  if (!URL.canParse(baseUrl)) return undefined;
  const { protocol, origin, pathname } = new URL(baseUrl);
  if (protocol !== 'http:' && protocol !== 'https:') return undefined;
  return origin + pathname.replace(/\/+$/, '').replace(/\/(chat\/completions|responses|messages)$/, '');
}

export function endpointOf({ baseUrl, key, model = '', preset = '', protocol }: Server): Endpoint {
  const address = addressOf(baseUrl);
  if (!address) {
    throw new ModelError(
      'setup',
      'The base URL is not a web address. It must start with http:// or https://.',
    );
  }
  const { username, password, searchParams } = new URL(baseUrl);
  if (username || password) {
    throw new ModelError('setup', 'The base URL holds a user name or password. Give an API key instead.');
  }
  const trimmed = key?.trim() || undefined;
  if (trimmed && /[^\x20-\x7e]/.test(trimmed)) {
    throw new ModelError(
      'setup',
      'The API key holds a line break or another stray character. Paste it again.',
    );
  }
  return {
    address,
    query: Object.fromEntries(searchParams),
    key: trimmed,
    model,
    protocol: protocolOf({ preset, protocol }),
  };
}
