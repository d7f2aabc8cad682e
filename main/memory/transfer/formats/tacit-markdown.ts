// Tacit's Markdown export, written and read. Every line of a memory is indented below its bullet, so the
// reader only takes the indentation off, and no fence, list or comment inside a memory can end it early.

import { MEMORY_SCOPES, MEMORY_TYPES } from '../../../../shared/memory.ts';
import { parseJson } from '../../../platform/json.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { readGuard } from '../../guards/fields.ts';
import { typeIn } from '../../store/files/fact.ts';
import { oneLine } from '../../store/wording.ts';
import { classify } from '../../text/classify.ts';
import { countsLine } from '../../work-log/log-file.ts';
import { emptySource, linesOf, refuseIfTooMany } from '../source.ts';
import type { ExportContents, Source } from '../types.ts';
import { addToWorkLog } from './markdown.ts';

const TITLE = '# Tacit memory';
const PERSONAL = 'Personal: ';
const GUARD_LINE = /\n<!-- guard: (.+) -->$/;
const HEADINGS = { commands: 'Commands', files: 'Files', rules: 'Learned rules' };

export function asMarkdown({ memories, workLog, rules }: ExportContents): string {
  const ofMemories = MEMORY_SCOPES.flatMap((scope) =>
    MEMORY_TYPES.flatMap((type) =>
      section(
        scope === 'personal' ? PERSONAL + type : type.charAt(0).toUpperCase() + type.slice(1),
        memories
          .filter((memory) => memory.scope === scope && memory.type === type)
          .map(({ content, guard }) =>
            guard ? `${content}\n<!-- guard: ${JSON.stringify(guard)} -->` : content,
          ),
      ),
    ),
  );
  const sections = [
    ...ofMemories,
    ...(['commands', 'files'] as const).flatMap((kind) =>
      section(HEADINGS[kind], workLog.filter((counts) => counts.section === kind).map(countsLine)),
    ),
    ...section(HEADINGS.rules, rules.map(oneLine)),
  ];
  // One NUL would make the whole file binary data to its readers.
  return `${[TITLE, ...sections].join('\n\n')}\n`.replaceAll('\0', '\ufffd');
}

function section(heading: string, texts: string[]): string[] {
  const items = texts.map((text) => `- ${text.replace(/\r\n?/g, '\n').replace(/\n(?!\n)/g, '\n  ')}`);
  return items.length === 0 ? [] : [`## ${heading}\n\n${items.join('\n')}`];
}

/** The title may have slipped down a little in an edit. */
export function isMarkdownExport(text: string): boolean {
  return text
    .slice(0, 500)
    .split(/[\r\n]+/, 4)
    .some((line) => line.trimEnd() === TITLE);
}

export async function readMarkdownExport(text: string, name: string): Promise<Source> {
  const items: { heading: string; record: string; lines: string[] }[] = [];
  let heading: string | undefined;
  let open: string[] | undefined;
  await inSlices(linesOf(text).entries(), ([at, line]) => {
    if (open && /^(?:[ \t]|$)/.test(line)) open.push(line.replace(/^(?: {1,2}|\t)/, ''));
    else if (/^#+ /.test(line)) [heading, open] = [line.replace(/^#+/, '').trim(), undefined];
    else if (heading !== undefined && line.trim() !== '') {
      open = [line.replace(/^\s*[-*+]\s/, '')];
      refuseIfTooMany(items.push({ heading, record: `${name}, line ${at + 1}`, lines: open }));
    }
  });

  const source = emptySource('list');
  await inSlices(items, ({ heading, record, lines }) => {
    const item = lines.join('\n').trim();
    const { guard } = readGuard(parseJson(GUARD_LINE.exec(item)?.[1] ?? ''));
    const content = guard ? item.replace(GUARD_LINE, '') : item;
    if ([HEADINGS.commands, HEADINGS.files].includes(heading) && addToWorkLog(source, content)) return;
    const scope = heading.startsWith(PERSONAL) ? 'personal' : 'project';
    const type = typeIn(heading.replace(PERSONAL, '')) ?? classify(content);
    if (heading === HEADINGS.rules) source.rules.push({ record, text: content });
    else source.facts.push({ record, content, type, scope, guard, mayBeLong: true });
  });
  return source;
}
