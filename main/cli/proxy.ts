// Node's own fetch ignores the proxy variables that other command-line tools honour.

/** A proxy cannot reach this machine's servers, and should not see what is said to a local model. */
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1\])$/;

/** A fetch that follows HTTPS_PROXY, HTTP_PROXY and NO_PROXY. It loads nothing until a request may need a proxy. */
export function withProxy(direct: typeof fetch, env: NodeJS.ProcessEnv): typeof fetch {
  if (!(env.http_proxy || env.HTTP_PROXY || env.https_proxy || env.HTTPS_PROXY)) return direct;
  let proxied: Promise<typeof fetch> | undefined;
  return async (input, init) => {
    if (LOOPBACK.test(new URL(input instanceof Request ? input.url : input).hostname))
      return direct(input, init);
    proxied ??= import('./proxied-fetch.ts').then(({ proxiedFetch }) => proxiedFetch(direct, env));
    return (await proxied)(input, init);
  };
}
