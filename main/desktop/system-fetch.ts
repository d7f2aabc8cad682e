import { addAbortSignal, Readable } from 'node:stream';
import { net } from 'electron';

const ANONYMOUS = { credentials: 'omit', cache: 'no-store' } as const;
const NO_BODY = new Set([204, 205, 304]);

/** Node's own fetch ignores the system proxy. */
export const systemFetch: typeof fetch = (input, init) =>
  input instanceof URL && init?.redirect === 'manual'
    ? getWithoutFollowing(input, init)
    : net.fetch(input instanceof URL ? input.href : input, { ...init, ...ANONYMOUS });

/** Electron's fetch rejects at a redirect that it may not follow, and does not say where that led. */
function getWithoutFollowing(url: URL, { headers, signal }: RequestInit): Promise<Response> {
  const request = net.request({ url: url.href, redirect: 'manual', ...ANONYMOUS });
  for (const [name, value] of new Headers(headers)) request.setHeader(name, value);
  signal?.addEventListener('abort', () => request.abort());
  return new Promise<[ReadableStream | null, ResponseInit]>((resolve, reject) => {
    signal?.addEventListener('abort', () => reject(signal.reason));
    request.on('error', reject);
    request.on('redirect', (status, _method, location) => resolve([null, { status, headers: { location } }]));
    request.on('response', (response) => {
      const status = response.statusCode;
      const body = Readable.toWeb(
        addAbortSignal(signal ?? new AbortController().signal, response as unknown as Readable),
      );
      const type = String(response.headers['content-type'] ?? '');
      resolve([
        NO_BODY.has(status) ? null : (body as ReadableStream),
        { status, headers: { 'content-type': type } },
      ]);
    });
    request.end();
  }).then(([body, init]) => new Response(body, init));
}
