import { addAbortSignal, Readable } from 'node:stream';
import { net } from 'electron';

const ANONYMOUS = { credentials: 'omit', cache: 'no-store' } as const;
const NO_BODY = new Set([204, 205, 304]);

/** Node's own fetch ignores the system proxy. */
export const systemFetch: typeof fetch = (input, init) =>
  input instanceof URL && init?.redirect === 'manual'
    ? fetchWithoutFollowing(input, init)
    : net.fetch(input instanceof URL ? input.href : input, { ...init, ...ANONYMOUS });

/** Electron's fetch rejects at a redirect that it may not follow, and does not say where that led. */
async function fetchWithoutFollowing(url: URL, init: RequestInit): Promise<Response> {
  init.signal?.throwIfAborted();
  const request = net.request({ url: url.href, method: init.method, redirect: 'manual', ...ANONYMOUS });
  for (const [name, value] of new Headers(init.headers)) request.setHeader(name, value);
  // A signal of its own, since an MCP connection gives the same one to every request.
  const signal = AbortSignal.any(init.signal ? [init.signal] : []);
  signal.addEventListener('abort', () => request.abort());
  const [body, options] = await new Promise<[ReadableStream | null, ResponseInit]>((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    request.on('error', reject);
    request.on('redirect', (status, _method, location) => resolve([null, { status, headers: { location } }]));
    request.on('response', (response) => {
      const status = response.statusCode;
      const body = Readable.toWeb(addAbortSignal(signal, response as unknown as Readable));
      // Electron reads a header as UTF-8, and a Response takes only Latin-1.
      const headers = Object.entries(response.headers).map(([name, value]): [string, string] => [
        name,
        Buffer.from(String(value)).toString('latin1'),
      ]);
      resolve([NO_BODY.has(status) ? null : (body as ReadableStream), { status, headers }]);
    });
    request.end(typeof init.body === 'string' ? init.body : undefined);
  });
  return new Response(body, options);
}
