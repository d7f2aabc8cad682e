// A memory that is a list, or has sections, makes several points. Each can be forgotten by itself.
import { createHash } from 'node:crypto';
import type { Memory, MemoryRef } from '../../../shared/memory.ts';
import type { Collection, MemoryPart } from '../store/collection.ts';
import { labelsOf } from '../store/wording.ts';
import { isLabel, isWrapped } from '../text/prose.ts';

const HEADING = /^ {0,3}(#{1,6})\s/;
const LIST_ITEM = /^(\s*)(?:[-*+•]|\d{1,3}[.)])\s+\S/;
const FENCE = /^\s*(`{3,}|~{3,})/;
/** A line that introduces the list below it, as "Never do these:" does. */
const LEAD_IN = /[:：][*_]*\s*$/;
/** What `rememberSuccess` and `rememberFailure` save. A list in it is a program's output. */
const OUTCOME = /^(?:Success|Failure): /;
const FENCED_BLOCK = /^(`{3,}|~{3,})[\s\S]*?^\1.*/gm;
/** How agents and people go on after a rule, as in "**Why:** it hid a bad migration". */
const REASON = /\n[*_]*(?:why|how to apply|reason|example|原因)[*_]*[:：]/i;
const ROW = /\n(?:\||[*_]*[\p{L} ]{1,30}[*_]*(?::[*_]* |：))/u;
/** The six levels of headings come first, and then list items by their indentation. */
const LIST_LEVEL = 7;
const POINT_ID = /^(.+)#[0-9a-f]{8}$/s;

/** A section or a list item, with all that is nested in it. `start` and `end` count lines. */
export interface Point {
  start: number;
  end: number;
  text: string;
  /** The headings, outer items and lead-in that it stands under. */
  context: string;
  hasInnerPoints: boolean;
}

/**
 * The one thing that a memory without points states, less its reasons and examples, which mention much that it
 * is not about. Undefined if it goes on to other things: more paragraphs, a table, or one note a line.
 */
export function soleStatementOf(content: string): string | undefined {
  if (OUTCOME.test(content)) return content;
  const [heading = ''] = /^#.*\s*/.exec(content) ?? [];
  const body = content.slice(heading.length).replace(FENCED_BLOCK, '');
  const [statement = '', ...reasons] = body.split(REASON);
  const hasMoreParagraphs = [statement, ...reasons].some((text) => /\n\s*\n/.test(text.trim()));
  const lines = statement.split('\n').filter((line) => line.trim() && !isLabel(line));
  const isNoteALine = lines.length > 1 && !isWrapped(lines, false);
  const goesOn = hasMoreParagraphs || ROW.test(statement) || isNoteALine;
  return goesOn ? undefined : heading + statement;
}

/** In order, outer ones first. None if the memory states one thing. */
export function pointsOf(content: string): Point[] {
  if (!content.includes('\n') || OUTCOME.test(content)) return [];
  const lines = content.split('\n');
  const points: Point[] = [];
  const open: { level: number; point: Point }[] = [];
  let [fence, leadIn] = ['', ''];

  function closeFrom(level: number, end: number): void {
    for (let last = open.at(-1); last && last.level >= level; last = open.at(-1)) {
      last.point.end = end;
      while (!lines[last.point.end - 1]?.trim()) last.point.end--;
      last.point.text = lines.slice(last.point.start, last.point.end).join('\n');
      open.pop();
    }
  }

  lines.forEach((line, at) => {
    const marker = FENCE.exec(line)?.[1];
    if (fence) {
      if (marker?.startsWith(fence)) fence = '';
      return;
    }
    fence = marker ?? '';
    const level = levelOf(line);
    if (level === undefined) {
      // Text at the margin ends a list, unless it is the wrapped rest of an item.
      if (/^\S/.test(line) && (!lines[at - 1]?.trim() || LEAD_IN.test(line))) closeFrom(LIST_LEVEL, at);
      if (line.trim() && (open.at(-1)?.level ?? 0) < LIST_LEVEL) leadIn = LEAD_IN.test(line) ? line : '';
      return;
    }
    closeFrom(level, at);
    if (level < LIST_LEVEL) leadIn = '';
    for (const { point } of open) point.hasInnerPoints = true;
    const context = [...open.map(({ point }) => lines[point.start]), leadIn].join('\n');
    const point = { start: at, end: at, text: '', context, hasInnerPoints: false };
    points.push(point);
    open.push({ level, point });
  });
  closeFrom(0, lines.length);

  const parts = points.filter(({ text }) => text.trim() !== content.trim());
  return parts.length > 1 ? parts : [];
}

function levelOf(line: string): number | undefined {
  const indent = LIST_ITEM.exec(line)?.[1]?.length;
  return indent === undefined ? HEADING.exec(line)?.[1]?.length : LIST_LEVEL + indent;
}

/** A point in the shape of a memory, so that it can be offered and forgotten. Its id holds while its text does. */
export function pointAsMemory(owner: Memory, point: Point): Memory {
  const content = point.text.trim().replace(/^(?:[-*+•]|\d{1,3}[.)])\s+/, '');
  return { ...owner, ...labelsOf(content), id: idOf(owner, point), content, quote: undefined };
}

function idOf(owner: MemoryRef, { text, context }: Point): string {
  return `${owner.id}#${createHash('sha256').update(`${context}\n${text}`).digest('hex').slice(0, 8)}`;
}

export function findPoint(collection: Collection, id: string): { owner: Memory; point: Point } | undefined {
  const owner = collection.get(id) ? undefined : collection.get(POINT_ID.exec(id)?.[1] ?? '');
  const point = owner && pointsOf(owner.content).find((one) => idOf(owner, one) === id);
  return point && { owner, point };
}

/** The memory divided into these points and the rest. Undefined if no more than headings would be left. */
export function divide({ content }: Memory, points: readonly Point[]): MemoryPart | undefined {
  const lines = content.split('\n');
  const gone = new Set<number>();
  for (const { start, end } of points) {
    // A point between two blank lines takes one of them along.
    const through = !lines[start - 1]?.trim() && !lines[end]?.trim() ? end : end - 1;
    for (let at = start; at <= through; at++) gone.add(at);
  }
  const rest = lines.filter((_, at) => !gone.has(at));
  if (rest.every((line) => !line.trim() || HEADING.test(line))) return undefined;
  return { points: points.map(({ text }) => text), rest: rest.join('\n').trim() };
}
