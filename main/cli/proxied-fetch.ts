import { EnvHttpProxyAgent } from 'undici';
import { TacitError } from '../../shared/errors.ts';

export function proxiedFetch(direct: typeof fetch, env: NodeJS.ProcessEnv): typeof fetch {
  const [http, https] = [proxyIn(env, 'HTTP_PROXY'), proxyIn(env, 'HTTPS_PROXY')];
  const dispatcher = new EnvHttpProxyAgent({
    httpProxy: http?.href ?? '',
    httpsProxy: https?.href ?? '',
    noProxy: variable(env, 'NO_PROXY'),
    // Most proxies allow a tunnel to port 443 only, so plain HTTP is handed over as it is.
    proxyTunnel: false,
    // Each caller has its own limit, and a slow model may be silent for longer than undici's five minutes.
    headersTimeout: 0,
    bodyTimeout: 0,
  });
  return (input, init) =>
    direct(input, { ...init, dispatcher } as RequestInit).catch((error: Error) => {
      const proxy = [http, https].find((url) => url && failedAt(url, error.cause));
      if (!proxy) throw error;
      // Without the original cause, whose code would be read as the model's server being down.
      throw new Error(`the proxy at ${proxy.host} does not answer. Check HTTPS_PROXY and HTTP_PROXY`);
    });
}

function failedAt(proxy: URL, cause: unknown): boolean {
  const { hostname, port, errors } = (cause ?? {}) as {
    hostname?: string;
    port?: number;
    errors?: unknown[];
  };
  return (
    hostname === proxy.hostname ||
    String(port) === proxy.port ||
    Boolean(errors && failedAt(proxy, errors[0]))
  );
}

/** As with curl, the lower-case name wins. */
function variable(env: NodeJS.ProcessEnv, name: string): string {
  return (env[name.toLowerCase()] || env[name] || '').trim();
}

function proxyIn(env: NodeJS.ProcessEnv, name: string): URL | undefined {
  const value = variable(env, name);
  if (!value) return undefined;
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  if (url && /^(https?|socks5?):$/.test(url.protocol)) return url;
  // The value is not repeated, since it may hold a password.
  throw new TacitError('invalid-argument', `${name} is not a proxy's address. Write it as http://host:port`);
}
