import { basename, join, relative } from 'node:path';
import type { Memory } from '../../../../shared/memory.ts';
import { systemClock } from '../../../platform/clock.ts';
import { openFileCollection } from '../../store/file-collection.ts';
import { parseFact } from '../../store/files/fact.ts';
import { parseLink } from '../../store/files/index-line.ts';
import { openWorkLog } from '../../work-log/work-log.ts';
import { emptySource, readSourceText, Unreadable } from '../source.ts';
import type { IncomingFact, Source } from '../types.ts';
import { factOf, readNotes } from './markdown.ts';

/** Claude Code keeps memory in the format that Tacit does, so the store reads it. */
export async function readFactFolder(dir: string): Promise<Source> {
  // Never closed: closing may leave a cache in the directory, and without a watcher nothing is held open.
  const collection = openFileCollection({ dir, scope: 'project', clock: systemClock, watch: false });
  await collection.refresh();
  const files = collection.all().filter((memory) => !memory.note);
  return {
    ...emptySource('claude-code'),
    facts: [
      ...files.map((memory) => ({
        ...keptFields(memory),
        id: memory.id,
        record: `${memory.id}.md`,
        mayBeLong: true,
      })),
      ...(await indexNotesIn(dir)),
    ],
    workLog: await openWorkLog(dir).read(),
    skipped: collection
      .problems()
      .map(({ file, reason }) => ({ record: relative(dir, file) || basename(dir), reason })),
  };
}

/** The index's own notes, each with its heading. If it cannot be read, the store reports why. */
async function indexNotesIn(dir: string): Promise<IncomingFact[]> {
  const { text } = await readSourceText(join(dir, 'MEMORY.md'), { megabytes: 32, followLink: false }).catch(
    () => ({ text: '' }),
  );
  const notes = await readNotes(text);
  return notes.filter((note) => !parseLink(note.text)).map((note) => factOf(note, 'MEMORY.md'));
}

/** Front matter with one of these keys marks a single fact. A list may have a title or a date there. */
export function isFactFile(text: string): boolean {
  const front = /^\s{0,20}---[ \t]*[\r\n]([\s\S]{0,4000}?)[\r\n]---/.exec(text)?.[1];
  return front !== undefined && /^\s{0,8}(?:description|type|node_type):/m.test(front);
}

export async function readFactFile(text: string, name: string): Promise<Source> {
  const fact = await parseFact(text, systemClock().getTime());
  if (typeof fact === 'string') throw new Unreadable('invalid-argument', fact);
  const facts = fact
    ? [{ ...keptFields(fact), id: name.replace(/\.\w+$/, ''), record: name, mayBeLong: true }]
    : [];
  return { ...emptySource('claude-code'), facts };
}

type KeptFields = Omit<IncomingFact, 'record' | 'id' | 'scope' | 'chatId' | 'mayBeLong'>;

/** What travels with a memory. Its file and its chat belong to one machine. */
export function keptFields(memory: Omit<Memory, 'id' | 'scope' | 'file'>): KeptFields {
  const { type, title, content, summary, tags, importance, pinned, createdAt, updatedAt, quote } = memory;
  return {
    type,
    title,
    content,
    summary,
    tags,
    importance,
    pinned,
    createdAt,
    updatedAt,
    quote,
    guard: memory.guard,
  };
}
