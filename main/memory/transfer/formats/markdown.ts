// A Markdown or text list, and koda's files, which are such lists with sections for the work log and rules.

import { inSlices } from '../../../platform/pacing.ts';
import { typeIn } from '../../store/files/fact.ts';
import { frontMatterEnd } from '../../store/files/index-blocks.ts';
import { classify } from '../../text/classify.ts';
import { asPrefix, namesNothing } from '../../text/prose.ts';
import { entriesOf, parseLog } from '../../work-log/log-file.ts';
import { type Note, notesOf } from '../markdown/notes.ts';
import { emptySource, linesOf, refuseIfTooMany } from '../source.ts';
import type { IncomingFact, Source } from '../types.ts';

const RULE_HEADING = /^(?:accepted|candidates|learned rules)\b/i;
const WORK_LOG_HEADING = /^(?:commands|files)\b/i;
const KODA_NOTES_HEADING = /^(?:notes|.*memory)\b/i;
const RULE_KEY = /^\[[^\]]{1,200}\](?!\()\s*/;
/** Such as " — (3) · seen 3d · last 2026-09-06 · auto". */
const RULE_EVIDENCE =
  /(?:\s(?:[—–]|--?)|\s·)\s(?:\(\d+\)|seen \d+d|last \d{4}-\d\d-\d\d|auto)(?:\s·\s(?:seen \d+d|last [\d-]+|auto)){0,3}$/;

export async function readMarkdown(text: string, name: string, isKoda: boolean): Promise<Source> {
  const notes = await readNotes(text);
  const source = emptySource(isKoda ? 'koda' : 'list');
  const hasRules =
    isKoda || notes.some((note) => RULE_HEADING.test(headingOf(note)) && RULE_KEY.test(note.text));

  await inSlices(notes, (note) => {
    const [record, heading] = [`${name}, line ${note.line}`, headingOf(note)];
    if (hasRules && !note.isListItem) return;
    if (WORK_LOG_HEADING.test(heading) && addToWorkLog(source, note.text)) return;
    if (hasRules && RULE_HEADING.test(heading)) {
      source.rules.push({ record, text: note.text.replace(RULE_KEY, '').replace(RULE_EVIDENCE, '') });
    } else if (isKoda && heading !== '' && !KODA_NOTES_HEADING.test(heading)) {
      source.skipped.push({ record, reason: 'It is not a note, a command, a file or a rule.' });
    } else {
      source.facts.push(factOf(isKoda ? { ...note, headings: [], leadIns: [] } : note, name));
    }
  });

  return hasRules || source.workLog.length > 0 ? { ...source, format: 'koda' } : source;
}

export async function readNotes(text: string): Promise<Note[]> {
  const lines = linesOf(text.replaceAll('\u00a0', ' '));
  lines.fill('', 0, frontMatterEnd(lines));
  const notes: Note[] = [];
  await inSlices(notesOf(lines), (note) => note.text && refuseIfTooMany(notes.push(note)));
  return notes;
}

/** Its headings and lead-ins go in front: "Force-push" under "Never" would otherwise say the opposite. */
export function factOf({ text, line, headings, leadIns }: Note, name: string): IncomingFact {
  const telling = [...headings, ...leadIns].filter((label) => label !== '' && !namesNothing(label));
  const prefix = telling.map(asPrefix).join(' ');
  const startsWithBlock = /^(?:```|~~~|\d+[.)] .*\n)/.test(text);
  const content = prefix ? prefix + (startsWithBlock ? '\n' : ' ') + text : text;
  const type = headings.map(typeIn).findLast(Boolean) ?? classify(content);
  return { record: `${name}, line ${line}`, content, type };
}

/** Takes a line such as "`npm test` — 3 ok, 1 failed". False for any other. */
export function addToWorkLog({ workLog }: Source, text: string): boolean {
  const entries = entriesOf(parseLog(`- ${text}`));
  workLog.push(...entries);
  return entries.length > 0;
}

function headingOf({ headings }: Note): string {
  return headings.at(-1) ?? '';
}
