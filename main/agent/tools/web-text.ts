// What a server sent, as text that a model can read.

import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { attempt } from '../../platform/attempt.ts';
import { distPath, unpacked } from '../../platform/dist-path.ts';
import { decodeLegacy } from '../../platform/legacy-encodings.ts';
import { decodeText } from '../../platform/text.ts';

/** Many servers give a TypeScript file the type of a `.ts` video. */
const NOT_TEXT = /^(image\/(?!svg)|audio\/|video\/(?!mp2t)|font\/|application\/(pdf|zip|gzip|wasm)\b)/i;
const CHARSET = /charset\s*=\s*["']?([\w:.-]+)/i;
/** `<meta charset=…>`, `<meta content="text/html; charset=…">` or `<?xml encoding=…>`. */
const DECLARED_INSIDE = /<(?:meta\b[^>]*?charset|\?xml\b[^>]*?encoding)\s*=\s*["']?([\w:.-]+)/i;
const BYTE_ORDER_MARK = /^(efbbbf|fffe|feff)/;
const START_BYTES = 4_096;

/** Undefined for what is not text. */
export async function readableText(
  bytes: Buffer,
  contentType: string,
  url: URL,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (NOT_TEXT.test(contentType)) return undefined;
  const start = bytes.toString('latin1', 0, START_BYTES);
  const charset = CHARSET.exec(contentType)?.[1] ?? DECLARED_INSIDE.exec(start)?.[1];
  const text = decode(bytes, charset)?.replaceAll('\r\n', '\n');
  if (text === undefined || text.includes('\0')) return undefined;
  const isHtml = contentType ? /^[^;]*html/i.test(contentType) : /^\s*<(!doctype html|html)/i.test(text);
  if (!isHtml) return text;
  const workerData = { html: text, url: url.href };
  const worker = new Worker(unpacked(distPath('workers', 'html-text.js')), { workerData, execArgv: [] });
  return (await once(worker, 'message', { signal }).finally(() => worker.terminate()))[0];
}

/** As a browser ranks them: a byte order mark, then what is declared, then a guess. */
function decode(bytes: Buffer, charset: string | undefined): string | undefined {
  const isMarked = BYTE_ORDER_MARK.test(bytes.toString('hex', 0, 3));
  const encoding = charset && !isMarked && attempt(() => new TextDecoder(charset).encoding);
  if (!encoding) return decodeText(bytes)?.text;
  // Some releases of Node 20 decode windows-1252 as Latin-1, which lacks its quotes and dashes.
  if (encoding === 'windows-1252') return decodeLegacy(bytes, encoding);
  return new TextDecoder(encoding).decode(bytes);
}
