// What a server sent, as text that a model can read.
import type { HtmlToTextOptions } from 'html-to-text';
import { decodeLegacy } from '../../platform/legacy-encodings.ts';
import { decodeText } from '../../platform/text.ts';

const NOT_TEXT = /^(image\/(?!svg)|audio\/|video\/|font\/|application\/(pdf|zip|gzip|wasm)\b)/i;
const CHARSET = /charset\s*=\s*["']?([\w:.-]+)/i;
/** `<meta charset=…>`, `<meta content="text/html; charset=…">` or `<?xml encoding=…>`. */
const DECLARED_INSIDE = /<(?:meta\b[^>]*?charset|\?xml\b[^>]*?encoding)\s*=\s*["']?([\w:.-]+)/i;
const BYTE_ORDER_MARK = /^(efbbbf|fffe|feff)/;
const START_BYTES = 4_096;
/** The converter recurses, so a page of endless nesting would overflow the stack. */
const MAX_DEPTH = 200;
const SKIPPED = ['nav', 'img', 'svg', 'script', 'style', 'template', 'select', '[hidden]'];

/** Undefined for what is not text. */
export async function readableText(
  bytes: Buffer,
  contentType: string,
  url: URL,
): Promise<string | undefined> {
  if (NOT_TEXT.test(contentType)) return undefined;
  const start = bytes.toString('latin1', 0, START_BYTES);
  const charset = CHARSET.exec(contentType)?.[1] ?? DECLARED_INSIDE.exec(start)?.[1];
  const text = decode(bytes, charset)?.replaceAll('\r\n', '\n');
  if (text === undefined || text.includes('\0')) return undefined;
  const isHtml = contentType ? /^[^;]*html/i.test(contentType) : /^\s*<(!doctype html|html)/i.test(text);
  return isHtml
    ? (await import('html-to-text')).convert(text, htmlOptions(url)).replace(/\| $/gm, '|').trim()
    : text;
}

/** As a browser ranks them: a byte order mark, then what is declared, then a guess. */
function decode(bytes: Buffer, charset: string | undefined): string | undefined {
  const encoding = BYTE_ORDER_MARK.test(bytes.toString('hex', 0, 3)) ? undefined : encodingCalled(charset);
  if (!encoding) return decodeText(bytes)?.text;
  // Some releases of Node 20 decode windows-1252 as Latin-1, which lacks its quotes and dashes.
  if (encoding === 'windows-1252') return decodeLegacy(bytes, encoding);
  return new TextDecoder(encoding).decode(bytes);
}

function encodingCalled(label: string | undefined): string | undefined {
  try {
    return label && new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}

function htmlOptions(url: URL): HtmlToTextOptions {
  const absolute = (href: string): string => (URL.canParse(href, url.href) ? new URL(href, url).href : href);
  const headings = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];
  return {
    wordwrap: false,
    limits: { maxDepth: MAX_DEPTH },
    selectors: [
      ...SKIPPED.map((selector) => ({ selector, format: 'skip' })),
      // Capitals would change the names in a reference manual.
      ...headings.map((selector) => ({ selector, options: { uppercase: false } })),
      // Cells are not padded into columns, which would cost tokens.
      { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...['th', 'td'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
      { selector: 'a', options: { pathRewrite: absolute, hideLinkHrefIfSameAsText: true } },
      { selector: 'a[href^="#"]', format: 'inline' },
    ],
  };
}
