import { commentReader } from './index-comments.ts';
import { type Link, parseLink } from './index-line.ts';

/** Lines of MEMORY.md that belong together, from `start` up to but not including `end`. */
export interface Block {
  start: number;
  end: number;
  /** Without bullets, quote marks and comments. */
  text: string;
  /** The HTML comments on these lines. */
  comments: string;
  /** With those that it stands under, but not the file's title: "Never: Git". */
  heading: string;
  /** What precedes the text. Undefined if the text is not just what the line says, and so cannot be reworded in place. */
  bullet?: string;
  /** Present for an entry. Any other block is a note. */
  link?: Link;
}

const BULLET = /^[ \t]*(?:>[ \t]*){0,9}(?:(?:[-*+•]|\d{1,9}[.)])(?:[ \t\u00a0]+|$))?/;
const HEADING = /^ {0,3}#{1,6}(?:[ \t]+(.*))?$/s;
const CONFLICT_MARKER = /^(?:<{7}|>{7}|\|{7}|={7})(?: |$)/;
const UNDERLINE = /^ {0,3}(?:={2,6}|={8,}|-{2,})$/;
const TABLE_RULE = /^[ \t|:-]+$/;
const FENCE = /^[ \t]*(```|~~~)[^`]*$/;
const HAS_WORDS = /[\p{L}\p{N}]/u;
const FORBIDS =
  /\b(?:not|never|avoid|forbidden|banned|dont|prohibited|deprecated|stopped|no longer|anti-?patterns?)\b|n['’]ts?\b|禁止|不要|避免/i;
/** "Never do these:" or "**Never**" */
const LEAD_IN = /[:：][*_]*$|^\*\*[^*.]+\*\*$/;

/**
 * Yields undefined for a line that ends no block, so that a caller can pause anywhere. A note starts with the
 * heading or lead-in that forbids it: alone, "Force-push" from under "Do not" would say the opposite.
 */
export function* blocksOf(lines: readonly string[]): Generator<Block | undefined> {
  let leadIn: Block | undefined;
  for (const block of blocksAsWritten(lines)) {
    if (!block) {
      yield undefined;
      continue;
    }
    if (leadIn && (leadIn.heading !== block.heading || depthOf(block) <= depthOf(leadIn))) leadIn = undefined;
    const ban = [leadIn?.text ?? '', block.heading].find((label) => FORBIDS.test(label));
    if (!ban || block.link || block.text.search(FORBIDS) === 0) yield block;
    else
      yield { ...block, text: `${ban.replace(/^[*_]+|[:：*_]+$/g, '')}: ${block.text}`, bullet: undefined };
    if (!block.link && LEAD_IN.test(block.text) && FORBIDS.test(block.text)) leadIn = block;
  }
}

/** 0 for prose, and more for a list item the further it is indented. */
function depthOf({ bullet = '' }: Block): number {
  return bullet.search(/[^\s>]/) + 1;
}

function* blocksAsWritten(lines: readonly string[]): Generator<Block | undefined> {
  const comments = commentReader(lines);
  const unclosedFences = new Set<string>();
  let heading = '';
  let headings: string[] = [];
  let header: string[] | undefined;
  let open: Block | undefined;
  for (let at = frontMatterEnd(lines); at < lines.length; at++) {
    const { shown, hidden } = comments(at);
    if (open && continues(open, shown)) {
      open.end = at + 1;
      open.text += ` ${shown.replace(BULLET, '')}`;
      open.comments += hidden;
      yield undefined;
      continue;
    }
    yield open && finished(open);
    open = undefined;

    const bullet = BULLET.exec(shown)?.[0] ?? '';
    const block: Block = {
      start: at,
      end: at + 1,
      text: shown.slice(bullet.length),
      comments: hidden,
      heading,
    };
    const listed = /[^\s>]/.test(bullet);
    if (listed && block.text.includes('](')) block.link = parseLink(block.text);
    if (!shown.includes('|')) header = undefined;
    if (listed) {
      block.bullet = bullet;
      open = block;
      continue;
    }

    const next = lines[at + 1]?.trimEnd() ?? '';
    const fence = FENCE.exec(shown)?.[1];
    if (fence && !unclosedFences.has(fence)) {
      const close = indexFrom(lines, at + 1, (line) => line.trimStart().startsWith(fence));
      if (close < 0) unclosedFences.add(fence);
      else yield finished({ ...block, end: close + 1, text: codeIn(lines.slice(at + 1, close)) });
      at = Math.max(at, close);
    } else if (fence || CONFLICT_MARKER.test(shown) || !HAS_WORDS.test(shown)) continue;
    else if (HEADING.test(shown) || isUnderlined(shown, next)) {
      const outer = headings.filter((one) => levelOf(one) > 1 && levelOf(one) < levelOf(shown));
      headings = [...outer, shown];
      heading = headings.map((one) => one.replace(/^[ #]+/, '')).join(': ');
    } else if (shown.includes('|') && next.includes('|') && TABLE_RULE.test(next)) header = cellsOf(shown);
    else if (header) yield finished({ ...block, text: rowText(header, cellsOf(shown)) });
    else open = { ...block, bullet };
  }
  yield open && finished(open);
}

/** 0 for one that is underlined. */
function levelOf(heading: string): number {
  return heading.trimStart().search(/[^#]|$/);
}

function finished(block: Block): Block | undefined {
  if (block.link && block.end > block.start + 1) block.link = parseLink(block.text);
  return block.link || HAS_WORDS.test(block.text) ? block : undefined;
}

/** People both wrap sentences and write one note a line, so only a line that reads as the rest of one joins it. */
function continues(open: Block, line: string): boolean {
  const bullet = BULLET.exec(line)?.[0] ?? '';
  if (/[^\s>]/.test(bullet) || !HAS_WORDS.test(line) || /^\s*(#|\||```|~~~)/.test(line)) return false;
  if (/[^\s>]/.test(open.bullet ?? '')) return /^\s/.test(line);
  return (
    open.text.length >= 40 &&
    !/[.!?。！？]/.test(open.text.slice(-1)) &&
    /^\p{Ll}/u.test(line.slice(bullet.length))
  );
}

/** A sentence above a rule line is still a note. */
function isUnderlined(line: string, next: string): boolean {
  return UNDERLINE.test(next) && line.length <= 40 && !/[.!?。]$/.test(line) && line.split(' ').length <= 4;
}

export function frontMatterEnd(lines: readonly string[]): number {
  if (lines[0]?.trim() !== '---' || !/^[\w-]+:/.test(lines[1] ?? '')) return 0;
  return indexFrom(lines.slice(0, 30), 1, (line) => line.trim() === '---') + 1;
}

function indexFrom(lines: readonly string[], from: number, matches: (line: string) => boolean): number {
  for (let at = from; at < lines.length; at++) if (matches(lines[at] ?? '')) return at;
  return -1;
}

function codeIn(lines: readonly string[]): string {
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trim();
}

function cellsOf(row: string): string[] {
  return row
    .trim()
    .replace(/^\||\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
}

/** A row means little without the names of its columns. */
export function rowText(header: readonly string[], cells: readonly string[]): string {
  return cells
    .flatMap((cell, column) => (!cell ? [] : header[column] ? `${header[column]}: ${cell}` : cell))
    .join(' | ');
}
