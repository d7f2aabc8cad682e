// HTML as plain text. A long or deeply nested page takes seconds, which the window's thread cannot spare.
import { parentPort, workerData } from 'node:worker_threads';
import { convert, type HtmlToTextOptions } from 'html-to-text';

/** The converter recurses, so a page of endless nesting would overflow the stack. */
const MAX_DEPTH = 200;
const SKIPPED = ['nav', 'img', 'svg', 'script', 'style', 'template', 'select', '[hidden]'];

const page: { html: string; url: string } = workerData;
parentPort?.postMessage(convert(page.html, htmlOptions(page.url)).replace(/\| $/gm, '|').trim());

function htmlOptions(url: string): HtmlToTextOptions {
  const absolute = (href: string): string => (URL.canParse(href, url) ? new URL(href, url).href : href);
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
