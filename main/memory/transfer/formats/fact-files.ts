import { basename, relative } from 'node:path';
import { MAX_MEMORY_LENGTH, type Memory } from '../../../../shared/memory.ts';
import { systemClock } from '../../../platform/clock.ts';
import { openFileCollection } from '../../store/file-collection.ts';
import { parseFact } from '../../store/files/fact.ts';
import { classify } from '../../text/classify.ts';
import { openWorkLog } from '../../work-log/work-log.ts';
import { emptySource, Unreadable } from '../source.ts';
import type { IncomingFact, Source } from '../types.ts';
import { readMarkdown } from './markdown.ts';

/** Claude Code keeps memory in the format that Tacit does, so the store reads it. */
export async function readFactFolder(dir: string): Promise<Source> {
  // Never closed: closing may leave a cache in the directory, and without a watcher nothing is held open.
  const collection = openFileCollection({ dir, scope: 'project', clock: systemClock, watch: false });
  await collection.refresh();
  const isDocument = (memory: Memory): boolean => !memory.note && memory.content.length > MAX_MEMORY_LENGTH;
  const files = collection.all().filter((memory) => !memory.note && !isDocument(memory));
  // A topic file that has outgrown one memory comes in item by item.
  const documents = await Promise.all(
    collection
      .all()
      .filter(isDocument)
      .map(({ content, id }) => readMarkdown(content, `${id}.md`, false)),
  );
  const notes = collection.all().filter((memory) => memory.note);
  return {
    ...emptySource('claude-code'),
    facts: [
      ...files.map((memory) => ({ ...keptFields(memory), id: memory.id, record: `${memory.id}.md` })),
      ...documents.flatMap(({ facts }) => facts),
      ...notes.map(({ content }, at) => ({
        content,
        type: classify(content),
        record: `MEMORY.md, note ${at + 1}`,
      })),
    ],
    workLog: await openWorkLog(dir).read(),
    skipped: collection
      .problems()
      .map(({ file, reason }) => ({ record: relative(dir, file) || basename(dir), reason })),
  };
}

/** Front matter with one of these keys marks a single fact. A list may have a title or a date there. */
export function isFactFile(text: string): boolean {
  const front = /^\s{0,20}---[ \t]*[\r\n]([\s\S]{0,4000}?)[\r\n]---/.exec(text)?.[1];
  return front !== undefined && /^\s{0,8}(?:description|type|node_type):/m.test(front);
}

export async function readFactFile(text: string, name: string): Promise<Source> {
  const fact = await parseFact(text, systemClock().getTime());
  if (typeof fact === 'string') throw new Unreadable('invalid-argument', fact);
  const facts = fact ? [{ ...keptFields(fact), id: name.replace(/\.\w+$/, ''), record: name }] : [];
  return { ...emptySource('claude-code'), facts };
}

type KeptFields = Omit<IncomingFact, 'record' | 'id' | 'scope' | 'chatId'>;

/** What travels with a memory. Its file and its chat belong to one machine. */
export function keptFields(memory: Omit<Memory, 'id' | 'scope' | 'file'>): KeptFields {
  const { type, title, content, summary, tags, importance, pinned, createdAt, updatedAt, quote } = memory;
  return { type, title, content, summary, tags, importance, pinned, createdAt, updatedAt, quote };
}
