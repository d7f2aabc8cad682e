import { posix } from 'node:path';
import { attempt } from '../../../platform/attempt.ts';
import { checksum, oneLine } from '../wording.ts';
import { fileOf, idOf } from './file-names.ts';

/** A list item that begins with a link to a fact's file. */
export interface Link {
  id: string;
  title: string;
  wording: string;
}

const ENTRY =
  /^(?:\*\*|__)?\[((?:[^[\]\\]|\\.|\[[^[\]]{0,100}\]){0,500})\]\((<[^>]{1,2000}>|(?:[^()]|\([^()]{0,100}\)){1,2000})\)(?:\*\*|__)?\s*(?:[—–:：]|-{1,2}(?=\s))?/;
/** What nearly every line looks like, and much quicker to match. */
const USUAL_ENTRY = /^\[([^[\]\\]*)\]\(([\w-]+)\.md\) — /;

/**
 * `auto` ends the line with a comment that holds the wording's checksum, for a file that does not hold it.
 * That tells Tacit's own line from one that a person worded, which is kept when the fact's text changes.
 */
export function renderLine({ id, title, wording }: Link, { auto }: { auto: boolean }): string {
  const target = fileOf(id).replace(/[\s\p{Cc}%()<>#"\\:?]/gu, (character) =>
    Buffer.from(character).toString('hex').toUpperCase().replace(/../g, '%$&'),
  );
  const line = `- [${lineWording(title).replace(/[[\]\\]/g, '\\$&')}](${target}) — ${lineWording(wording)}`;
  return auto ? `${line} ${autoComment(lineWording(wording))}` : line;
}

export function autoComment(wording: string): string {
  return `<!-- auto ${checksum(wording)} -->`;
}

/** Text as an index line holds it: on one line, and unable to open or close a comment. */
export function lineWording(text: string): string {
  return oneLine(text).replaceAll('<!--', '&lt;!--').replaceAll('-->', '--&gt;');
}

/** `item` is a list item without its bullet. A link that leaves the directory names no fact. */
export function parseLink(item: string): Link | undefined {
  const usual = USUAL_ENTRY.exec(item);
  if (usual)
    return { id: usual[2] ?? '', title: usual[1] ?? '', wording: item.slice(usual[0].length).trim() };
  const [whole, title = '', target = ''] = ENTRY.exec(item) ?? [];
  if (whole === undefined) return undefined;
  const bare = target
    .trim()
    .replace(/ "[^"]*"$/, '')
    .replace(/^<(.*)>$/, '$1')
    .replace(/(\.md)#.*$/i, '$1');
  if (/^([a-z][\w+.-]*:|[/\\~])/i.test(bare)) return undefined;
  const encoded = bare.replaceAll('\\', '/');
  const path = posix.normalize(attempt(() => decodeURIComponent(encoded)) ?? encoded);
  const id = idOf(path);
  if (id === undefined || /^(\.\.)?\//.test(path) || path.includes('\0')) return undefined;
  return {
    id,
    title: title.replace(/\\([[\]\\])/g, '$1'),
    wording: item.slice(whole.length).trim(),
  };
}
