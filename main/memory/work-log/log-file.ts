import { codeSpan } from '../../platform/command-text.ts';

export type Section = 'commands' | 'files';

/** How often a command was run, or a file edited. For a file, `ok` is the number of edits. */
export interface Counts {
  section: Section;
  name: string;
  ok: number;
  failed: number;
  /** How many of the failures were the code's fault and not the command's, as with a red test. */
  red: number;
}

/** A line that Tacit counts in. */
export interface Entry extends Counts {
  /** What the user wrote after the counts. */
  note: string;
}

/** `text` includes its line ending, so untouched lines are written back byte for byte. */
export interface Line {
  text: string;
  entry?: Entry;
  /** The section that it is the heading of. */
  heads?: Section;
}

const HEADINGS: Record<Section, string> = { commands: '## Commands', files: '## Files' };
const HEADER =
  '# Work log\n\nKept by Tacit. Edit it freely: your notes stay, and a deleted line starts again from zero.\n';
const MAX_ENTRY_LENGTH = 2_000;
/** Comments and code blocks. One that is never closed hides nothing, or every new entry would vanish into it. */
const HIDDEN = /^(?:<!--[\s\S]*?-->|(```|~~~)[^`\r\n]*$[\s\S]*?^\1)/gm;
const ITEM = /^(\s*(?:[-*+]|\d+[.)])\s+)(`+)(?!`)(.*?[^`])\2(?!`)\s*(?:[—–:]|--?)?\s*(.*)$/;
const COMMAND_COUNTS =
  /^(?=\d+\s+(?:ok|failed)\b)(?:(\d+)\s+ok)?(?:,?\s*(\d+)\s+failed)?(?:\s+\((\d+)\s+red\))?(.*)$/i;
const FILE_COUNTS = /^(\d+)\s+edits?\b()()(.*)$/i;

export function parseLog(text: string): Line[] {
  const log = text.trim() === '' ? HEADER : text;
  const visible = linesOf(log.replace(HIDDEN, (part) => part.replace(/[^\r\n]/g, ' ')));
  return linesOf(log).map((line, index) => {
    const shown = visible[index]?.trim().toLowerCase();
    const heads = (['commands', 'files'] as const).find(
      (section) => HEADINGS[section].toLowerCase() === shown,
    );
    return { text: line, entry: shown ? parseEntry(line) : undefined, heads };
  });
}

function linesOf(text: string): string[] {
  return text.split(/(?<=\n|\r(?!\n))/);
}

/** The counts say which kind of entry it is, so a renamed heading loses nothing. */
function parseEntry(line: string): Entry | undefined {
  const [, , , name, rest = ''] = (line.length <= MAX_ENTRY_LENGTH && ITEM.exec(line.trimEnd())) || [];
  const asFile = FILE_COUNTS.exec(rest);
  const counts = asFile ?? COMMAND_COUNTS.exec(rest);
  if (!name || !counts) return undefined;
  const [ok = 0, failed = 0, red = 0] = counts.slice(1, 4).map((count) => Math.min(Number(count || 0), 1e9));
  const section = asFile ? 'files' : 'commands';
  return {
    section,
    name: name.replaceAll('\u00a0', ' ').trim(),
    ok,
    failed,
    red: Math.min(red, failed),
    note: counts[4] ?? '',
  };
}

export function entriesOf(lines: readonly Line[], section?: Section): Entry[] {
  return lines.flatMap(({ entry }) => (entry && (!section || entry.section === section) ? entry : []));
}

/** Rewrites the entry's own line, or adds one at the end of its section. */
export function putEntry(lines: readonly Line[], entry: Entry): Line[] {
  const eol = /\r\n?|\n/.exec(lines[0]?.text ?? '')?.[0] ?? '\n';
  const at = lines.findIndex(
    (line) => line.entry?.section === entry.section && line.entry.name === entry.name,
  );
  const old = lines[at]?.text;
  if (old !== undefined) {
    const bullet = ITEM.exec(old.trimEnd())?.[1] ?? '- ';
    return lines.with(at, {
      text: bullet + countsLine(entry) + entry.note + old.slice(old.trimEnd().length),
      entry,
    });
  }

  const added: Line[] = [{ text: `- ${countsLine(entry)}${entry.note}${eol}`, entry }];
  let after = lines.findLastIndex((line) => line.entry?.section === entry.section);
  // Indented lines below an entry are the user's notes on it.
  while (after !== -1 && /^[ \t]+\S/.test(lines[after + 1]?.text ?? '')) after++;
  if (after === -1) {
    after = lines.findIndex(({ heads }) => heads === entry.section);
    added.unshift({ text: after === -1 ? `${eol}${HEADINGS[entry.section]}${eol}${eol}` : eol });
    if (after === -1) after = lines.length - 1;
  }
  if (!/[\r\n]$/.test(lines[after]?.text ?? '')) added.unshift({ text: eol });
  return lines.toSpliced(after + 1, 0, ...added);
}

export function countsLine({ section, name, ok, failed, red }: Counts): string {
  if (section === 'files') return `${codeSpan(name)} — ${ok} edit${ok === 1 ? '' : 's'}`;
  return `${codeSpan(name)} — ${ok} ok, ${failed} failed${red ? ` (${red} red)` : ''}`;
}
