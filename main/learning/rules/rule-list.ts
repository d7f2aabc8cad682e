import { createHash } from 'node:crypto';
import { oneLine } from '../../platform/command-text.ts';
import { appendLines } from './markdown-file.ts';

export const MAX_RULE_LENGTH = 1_000;

export interface ListedRule {
  key: string;
  text: string;
  isMarkedAuto: boolean;
  /** The lines that it takes up, counted from 0. */
  lines: number[];
}

const AUTO_MARK = ' (auto)';
const BULLET = /^\s*(?:[-*+•]|\d+[.)])(?:\s+|$)/;
const FENCE = /^\s*(```|~~~)[^`]*$/;
const NOT_A_RULE = /^\s*(#{1,6}(\s|$)|([-=*_]\s*){3,}$|[<=>|]{7})/;
/** koda keeps these sections in its rules.md, and a copy of that file must not put them in force. */
const NOT_IN_FORCE = /^#+\s*(candidates|rejected)\s*$/i;

/** A rule is identified by its text. Where a function lives is left out, so that moving it does not make a new rule. */
export function keyOf(text: string): string {
  const words = text
    .normalize('NFC')
    .replace(/ \(in `[^`]*`\)/, '')
    .replace(/`[^`]*`|[^`]+/g, (part) => (part.startsWith('`') ? part : part.toLowerCase()))
    .replace(/[.。!\s]+$/, '');
  return createHash('sha256').update(words).digest('hex').slice(0, 16);
}

/** Each list item or plain line is a rule. Headings, comments and front matter are not. */
export function parseRules(markdown: string): ListedRule[] {
  const items: { text: string; lines: number[] }[] = [];
  let isInForce = true;
  let isFenced = false;
  for (const [index, line] of visibleLines(markdown).entries()) {
    const last = items.at(-1);
    const isFence = FENCE.test(line);
    const isIndented = /^\s+\S/.test(line) && !BULLET.test(line) && last?.lines.at(-1) === index - 1;
    if (isFence || isFenced || isIndented) {
      if (last && isInForce) last.text += isFence ? '' : ` ${line}`;
      if (isInForce) last?.lines.push(index);
      isFenced = isFenced !== isFence;
    } else if (/^#{1,6}\s/.test(line)) isInForce = !NOT_IN_FORCE.test(line.trim());
    else if (isInForce && line.trim() !== '' && !NOT_A_RULE.test(line)) {
      items.push({ text: line.replace(BULLET, ''), lines: [index] });
    }
  }
  return items.flatMap(({ text: raw, lines }) => {
    const line = oneLine(raw, Number.POSITIVE_INFINITY);
    const isMarkedAuto = line.endsWith(AUTO_MARK);
    const text = isMarkedAuto ? line.slice(0, -AUTO_MARK.length) : line;
    return text === '' ? [] : [{ key: keyOf(text), text, isMarkedAuto, lines }];
  });
}

function linesOf(markdown: string): string[] {
  return markdown.split(/(?<=\n|\r(?!\n))/);
}

/** The same lines, with what is hidden blanked out. */
function visibleLines(markdown: string): string[] {
  const hidden = /^---\r?\n(?:[\w-]+:.*\r?\n)+---|`[^`\r\n]*`|<!--[\s\S]*?-->/g;
  return linesOf(
    markdown.replace(hidden, (part) => (part.startsWith('`') ? part : part.replace(/[^\r\n]/g, ' '))),
  );
}

export function withRule(markdown: string, text: string, auto: boolean): string {
  const line = `- ${text}${auto ? AUTO_MARK : ''}`;
  const appended = appendLines(markdown, [line]);
  if (parseRules(appended).at(-1)?.text === text) return appended;
  // The file ends inside a code block, or in a section that is not in force.
  const fences = visibleLines(markdown).filter((each) => FENCE.test(each));
  return appendLines(markdown, [...(fences.length % 2 === 1 ? ['```'] : []), '', '## Accepted', '', line]);
}

export function withoutRule(markdown: string, key: string): string {
  const dropped = new Set(parseRules(markdown).flatMap((rule) => (rule.key === key ? rule.lines : [])));
  return linesOf(markdown)
    .filter((_, index) => !dropped.has(index))
    .join('');
}
