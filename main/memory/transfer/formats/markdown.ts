import type { MemoryType } from '../../../../shared/memory.ts';
import { typeIn } from '../../store/files/fact.ts';
import { type Block, blocksOf } from '../../store/files/index-blocks.ts';
import { inSlices } from '../../store/pacing.ts';
import { classify } from '../../text/classify.ts';
import { entriesOf, parseLog } from '../../work-log/log-file.ts';
import { emptySource, linesOf, refuseIfTooMany } from '../source.ts';
import type { Source } from '../types.ts';

export const MARKDOWN_TITLE = '# Tacit memory';

const RULE_HEADING = /^(?:accepted|candidates|learned rules)\b/i;
const WORK_LOG_HEADING = /^(?:commands|files)\b/i;
const RULE_KEY = /^\[[^\]]{1,200}\](?!\()\s*/;
const RULE_EVIDENCE =
  /(?:\s(?:[—–]|--?)|\s·)\s(?:\(\d+\)|seen \d+d|last \d{4}-\d\d-\d\d|auto)(?:\s·\s(?:seen \d+d|last [\d-]+|auto)){0,3}$/;
const CHECKBOX = /^\[[ xX]\]\s+/;
const NAMES_A_LIST =
  /^(?:\S+ ){0,3}(?:notes|memory|memories|facts|list|rules|conventions|preferences|export)(?: (?:for|on|about|from|of)(?: \S+){1,4}| [-–—(].{0,30})?$|^.{0,8}(?:笔记|记忆|备忘录?|清单|约定)$/i;
const SENTENCE_END = /[.!?。！？]["')”]?$/;

interface Item {
  text: string;
  line: number;
  heading: string;
  /** How far a list item is indented. Undefined for prose. */
  depth?: number;
}

/**
 * A Markdown or text list, one fact an item or line. koda's files and Tacit's Markdown export are
 * such lists too, with sections for the work log and for rules.
 */
export async function readMarkdown(text: string, name: string, isKoda: boolean): Promise<Source> {
  const items = withoutTitle(await itemsOf(linesOf(text.replaceAll('\u00a0', ' '))));
  const source = emptySource(isKoda ? 'koda' : 'list');
  const hasRules =
    isKoda || items.some((item) => RULE_HEADING.test(item.heading) && RULE_KEY.test(item.text));
  const isOwnExport = text.startsWith(MARKDOWN_TITLE);
  const parents: Item[] = [];

  await inSlices(items.entries(), ([index, item]) => {
    const record = `${name}, line ${item.line}`;
    if (item.depth === undefined && hasRules) return;
    if (WORK_LOG_HEADING.test(item.heading) && addToWorkLog(source, item.text)) return;
    if ((hasRules || isOwnExport) && RULE_HEADING.test(item.heading)) {
      source.rules.push({ record, text: item.text.replace(RULE_KEY, '').replace(RULE_EVIDENCE, '') });
    } else if (isKoda && item.heading !== '' && !/^(?:notes|.*memory)\b/i.test(item.heading)) {
      source.skipped.push({ record, reason: 'It is not a note, a command, a file or a rule.' });
    } else {
      const content = withParents(item, items[index + 1], parents);
      if (content) source.facts.push({ record, content, type: typeOf(item.heading, content) });
    }
  });

  const { commands, files } = source.workLog;
  const kodaSections = hasRules || commands.length + files.length > 0;
  return kodaSections && !isOwnExport ? { ...source, format: 'koda' } : source;
}

async function itemsOf(lines: string[]): Promise<Item[]> {
  const items: Item[] = [];
  await inSlices(blocksOf(lines), (block) => {
    const last = items.at(-1);
    if (block && last?.depth !== undefined && isLaterParagraph(block, lines))
      last.text += `\n\n${block.text.trim()}`;
    else if (block) for (const item of itemsIn(block, lines)) items.push(item);
    refuseIfTooMany(items.length);
  });
  return items;
}

/** Indented below a list item, and no item itself. */
function isLaterParagraph({ start, bullet = '' }: Block, lines: string[]): boolean {
  return bullet.trim() === '' && /^(?: {2}|\t)/.test(lines[start] ?? '');
}

function itemsIn({ text, start, end, heading, bullet = '', comments }: Block, lines: string[]): Item[] {
  const item = { text: text.trim().replace(CHECKBOX, ''), line: start + 1, heading };
  if (/[^\s>]/.test(bullet)) return [{ ...item, depth: bullet.search(/[^\s>]/) }];
  // Wrapped prose ends in a full stop. Without one, these are short notes, one a line.
  const oneALine =
    end - start > 1 &&
    !comments &&
    !text.includes('\n') &&
    !/^\s*(?:```|~~~)/.test(lines[start] ?? '') &&
    !SENTENCE_END.test(item.text);
  if (!oneALine) return [item];
  return lines.slice(start, end).map((line, at) => ({ text: line.trim(), line: start + at + 1, heading }));
}

/** A title that is not marked as one: it stands above the list, and is no sentence. */
function withoutTitle(items: Item[]): Item[] {
  const firstBullet = items.findIndex((item) => item.depth !== undefined);
  return items.filter(({ text }, index) => {
    if (index < firstBullet && firstBullet <= 3) return SENTENCE_END.test(text) || text.length > 60;
    return (
      index > 0 ||
      firstBullet === 0 ||
      items.length === 1 ||
      !(NAMES_A_LIST.test(text) || /[:：]$/.test(text))
    );
  });
}

/** "Deploys:" says nothing alone, and the items below it say little without it. */
function withParents(item: Item, next: Item | undefined, parents: Item[]): string | undefined {
  const depthOf = (one: Item | undefined): number => one?.depth ?? -1;
  while (
    parents.length > 0 &&
    (depthOf(parents.at(-1)) >= depthOf(item) || parents.at(-1)?.heading !== item.heading)
  )
    parents.pop();
  if (/[:：]\**$/.test(item.text) && depthOf(next) > depthOf(item)) {
    if (item.depth !== undefined) parents.push(item);
    return undefined;
  }
  return [...parents.slice(-3), item].map(({ text }) => text).join(' ');
}

function addToWorkLog({ workLog }: Source, text: string): boolean {
  const lines = parseLog(`- ${text}`);
  const commands = entriesOf(lines, 'commands');
  const files = entriesOf(lines, 'files');
  for (const { name, ok, failed, red } of commands) workLog.commands.push({ command: name, ok, failed, red });
  for (const { name, ok } of files) workLog.files.push({ path: name, edits: ok });
  return commands.length + files.length > 0;
}

function typeOf(heading: string, content: string): MemoryType {
  return typeIn(heading.replace(/^personal: /i, '')) ?? classify(content);
}
