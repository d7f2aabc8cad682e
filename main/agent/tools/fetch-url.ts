import * as z from 'zod';
import { TacitError } from '../../../shared/errors.ts';
import { NOTE_TOKENS } from '../command-output.ts';
import { pageOf, withShortLines } from './lines.ts';
import { defineTool, type ToolContext } from './tool.ts';
import { readableText } from './web-text.ts';

const MAX_REDIRECTS = 10;
const MAX_MB = 2;
/** For each request, so that the time for which a question waits does not count. */
const TIMEOUT_SECONDS = 30;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const ACCEPT = 'text/markdown, text/html;q=0.9, text/plain;q=0.9, */*;q=0.5';

interface Download {
  status: number;
  contentType: string;
  bytes: Buffer;
  /** There was more than the limit. */
  cut: boolean;
}

export const fetchUrlTool = defineTool({
  name: 'fetch_url',
  description: 'Read a web page as text. offset is the first line.',
  schema: z.object({ url: z.string().trim().min(1), offset: z.coerce.number().int().min(0).optional() }),
  subject: ({ url }) => url,
  async run({ url: given, offset }, context) {
    const first = webAddress(given);
    const { url, status, contentType, bytes, cut } = await follow(first, context);
    const text = await readableText(bytes, contentType, url, context.signal);
    if (text === undefined)
      throw new TacitError(
        'invalid-argument',
        `${url.href} is not text, but ${contentType || 'binary data'}.`,
      );

    const failed = status >= 400;
    const output = [
      url !== first && `[Redirected to ${url.href}]`,
      failed && `[The server answered with HTTP ${status}.]`,
      text.trim()
        ? pageOf(withShortLines(text), { offset, tokens: context.cap - NOTE_TOKENS })
        : '[The page has no text.]',
      cut && `[Only the first ${MAX_MB} MB were fetched.]`,
    ];
    return { output: output.filter(Boolean).join('\n'), status: failed ? 'failed' : undefined };
  },
});

/** Redirects are followed here, so that no request reaches a host before it is allowed. */
async function follow(first: URL, context: ToolContext): Promise<Download & { url: URL }> {
  const allowed = new Set<string>();
  let url = first;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    if (!allowed.has(url.host)) {
      context.show({ subject: url === first ? url.href : `${url.href} (redirected from ${first.host})` });
      await context.permit({ kind: 'web', host: url.host });
      allowed.add(url.host);
    }
    const answer = await download(url, context);
    if (!('location' in answer)) return { ...answer, url };
    url = webAddress(answer.location, url);
  }
  throw new TacitError('limit', `${first.href} redirects more than ${MAX_REDIRECTS} times.`);
}

async function download(url: URL, context: ToolContext): Promise<Download | { location: string }> {
  const request = new AbortController();
  const end = (): void => request.abort();
  const timer = setTimeout(end, TIMEOUT_SECONDS * 1000);
  const signal = AbortSignal.any([context.signal, request.signal]);
  try {
    signal.throwIfAborted();
    const options = { redirect: 'manual', signal, headers: { accept: ACCEPT } } as const;
    const { status, headers, body } = await (context.fetch ?? fetch)(url, options);
    const location = headers.get('location');
    // A header is read as Latin-1, and servers send an address that they did not escape as UTF-8.
    if (location && REDIRECTS.has(status)) return { location: Buffer.from(location, 'latin1').toString() };
    return { status, contentType: headers.get('content-type') ?? '', ...(await startOf(body)) };
  } catch (error) {
    if (request.signal.aborted)
      throw new TacitError('limit', `${url.host} did not finish answering in ${TIMEOUT_SECONDS} seconds.`);
    // Node says only "fetch failed", and gives the reason as its cause.
    const cause = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new TacitError('not-found', `Could not fetch ${url.href}: ${cause.message || cause.code}.`);
  } finally {
    clearTimeout(timer);
    end();
  }
}

/** Counts the bytes after decompression, whatever length the server claims. */
async function startOf(body: Response['body']): Promise<Pick<Download, 'bytes' | 'cut'>> {
  const limit = MAX_MB * 1024 * 1024;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > limit) break;
  }
  const bytes = Buffer.concat(chunks);
  if (size <= limit) return { bytes, cut: false };
  // Not inside a character of UTF-8, or its encoding would be guessed wrong.
  const end = bytes.subarray(0, limit + 1).findLastIndex((byte) => (byte & 0xc0) !== 0x80);
  return { bytes: bytes.subarray(0, Math.max(0, end)), cut: true };
}

function webAddress(text: string, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  const what = base ? `${base.host} redirects to ${text}, which` : text;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:')
    throw new TacitError('invalid-argument', `${what} is not an http:// or https:// address.`);
  // In https://example.com@other.test, a reader takes the name for the host.
  if (url.username || url.password)
    throw new TacitError('invalid-argument', `${what} holds a name or a password, which is not sent.`);
  return url;
}
