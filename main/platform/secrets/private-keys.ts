import type { Finding } from './detector.ts';

const MARKER = /-{4,5} ?(?<edge>BEGIN|END) [A-Z\d ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
/** Line breaks, also as JSON, a string literal or a quotation writes them. */
const BREAK = String.raw`(?:[\s>"',]|\\[rn]){1,40}`;
const HEADER = String.raw`[A-Z][\w-]{2,20}: [^\n\\]{1,100}`;
const LINE = '[A-Za-z0-9+/=]';
const LAST_LINE = String.raw`(?:(?:\r?\n|\\n)${LINE}{1,15}(?=[\r\n\\"]|$))?`;
const BODY_AFTER = new RegExp(
  `(?:${BREAK}${HEADER}){0,4}(?:${BREAK})?${LINE}{16,}(?:${BREAK}${LINE}{16,}){0,500}${LAST_LINE}`,
  'y',
);
const BODY_BEFORE = new RegExp(
  `(?<=(?<body>(?:${LINE}{16,}${BREAK}){1,500}(?:${LINE}{1,15}${BREAK}){0,2}))`,
  'y',
);
const PUTTY_KEY = /Private-Lines: \d+(?:\s{1,4}[A-Za-z0-9+/=]{16,}){1,500}/g;

const KIND = 'a private key';

/** PEM and PuTTY keys, also with either end cut off. A marker with no key beside it is only a mention. */
export function* privateKeys(text: string): Iterable<Finding> {
  const markers = [...text.matchAll(MARKER)];
  for (let index = 0; index < markers.length; index++) {
    const marker = markers[index];
    if (!marker) break;
    const next = markers[index + 1];
    const end = marker.index + marker[0].length;
    if (marker.groups?.edge === 'END') {
      const body = matchAt(BODY_BEFORE, text, marker.index)?.groups?.body;
      if (body) yield { kind: KIND, start: marker.index - body.length, end };
    } else if (next?.groups?.edge === 'END' && holdsKey(text.slice(end, next.index))) {
      yield { kind: KIND, start: marker.index, end: next.index + next[0].length };
      index++;
    } else {
      const body = matchAt(BODY_AFTER, text, end)?.[0];
      if (body) yield { kind: KIND, start: marker.index, end: end + body.length };
    }
  }
  for (const key of text.matchAll(PUTTY_KEY)) {
    yield { kind: KIND, start: key.index, end: key.index + key[0].length };
  }
}

function holdsKey(between: string): boolean {
  return /[A-Za-z0-9+/]{16}|^\s*[A-Za-z0-9+/=]+\s*$/.test(between);
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}
