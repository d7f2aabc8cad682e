import type { Memory } from '../../../../shared/memory.ts';
import { attempt } from '../../../platform/attempt.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { redactSecrets } from '../../../platform/secrets.ts';
import type { ErasedText } from '../../forget/erase/erased-text.ts';
import { checksum, labelsOf } from '../wording.ts';
import { statIfPresent } from './disk.ts';
import type { Fact } from './fact.ts';
import { fileOf, isIgnored } from './file-names.ts';
import type { Block } from './index-blocks.ts';
import type { IndexFile } from './index-file.ts';
import { lineWording, renderLine } from './index-line.ts';
import type { Span } from './index-restore.ts';
import type { MemoryDirectory } from './memory-directory.ts';

/** What the next write will put right in the index, by memory id. */
interface IndexFaults {
  missing: string[];
  outdated: string[];
  dead: string[];
}

export async function findIndexFaults(directory: MemoryDirectory): Promise<IndexFaults> {
  const { facts, index } = directory;
  const faults: IndexFaults = { missing: [], outdated: [], dead: [] };
  // With a folder unread, there is no telling which files are gone.
  if (index.problem || facts.problems.has('')) return faults;
  await inSlices(facts.files, ([id, { fact }]) => {
    const entry = index.blocksFor(id)[0];
    if (fact && !entry) faults.missing.push(id);
    if (!fact || !entry || !directory.labels.isOutdated(id, fact, entry)) return;
    // A line that leaves out a secret differs from the fact's summary, and is right all the same.
    if (index.lines[entry.start]?.trimEnd() !== entryLine({ ...fact, id }, fact)) faults.outdated.push(id);
  });
  await inSlices(index.entries, ([id, [entry]]) => {
    const path = fileOf(entry?.link?.id ?? id);
    if (
      facts.files.has(id) ||
      isIgnored(path) ||
      [...facts.problems.keys()].some((skipped) => path.startsWith(`${skipped}/`))
    )
      return;
    // What cannot be looked at may still be there.
    if (attempt(() => statIfPresent(facts.pathOf(path)) === undefined)) faults.dead.push(id);
  });
  return faults;
}

export async function mendIndex(directory: MemoryDirectory): Promise<void> {
  const { index, facts, table } = directory;
  const { missing, outdated, dead } = await findIndexFaults(directory);
  const lineFor = (id: string): string => {
    const [memory, fact] = [table.get(id), facts.files.get(id)?.fact];
    return memory && fact ? entryLine(memory, fact) : '';
  };
  if (outdated.length + dead.length > 0) {
    const lines = [...index.lines];
    for (const id of [...outdated, ...dead]) setBlocks(index, lines, id, lineFor(id));
    await index.rewrite(lines);
  }
  const added: string[] = [];
  await inSlices(missing, (id) => added.push(lineFor(id)));
  await index.append(added);
}

export function entryLine(memory: Pick<Memory, 'id' | 'title' | 'summary'>, fact: Fact): string {
  // Text written by hand was never checked for secrets, and a summary may cut one in half.
  const content =
    fact.state === 'intact' && fact.source !== 'file' ? fact.content : redactSecrets(fact.content);
  const { title, summary } = content === fact.content ? memory : labelsOf(content);
  const lacksHash = summary === fact.summary && checksum(lineWording(summary)) !== fact.lineHash;
  return renderLine(
    { id: memory.id, title, wording: summary },
    { auto: lacksHash || content !== fact.content },
  );
}

/** Puts `line` in the place of a memory's first block, and empties the rest. Line numbers and comments stay. */
export function setBlocks(index: IndexFile, lines: string[], id: string, line: string): void {
  index.blocksFor(id).forEach((block, nth) => {
    const comments = block.comments.replace(/<!-- auto [0-9a-f]{8} -->/, '');
    const text =
      nth === 0 && line ? line.replace(/^- /, () => (block.bullet?.trim() ? block.bullet : '- ')) : '';
    // The end of a comment that opened on an earlier line has to stay in front.
    const parts = comments.startsWith('<!--') ? [text, comments] : [comments, text];
    const kept = parts.filter(Boolean).join(' ');
    lines.fill('', block.start, block.end);
    if (kept) lines[block.start] = kept + index.lineEnding;
  });
}

/** Strikes erased text from headings, comments and other notes. Returns where it did. */
export async function strikeErasedText(
  directory: MemoryDirectory,
  lines: string[],
  erased: ErasedText,
): Promise<Span[]> {
  const spared = new Set<number>();
  const spans = new Map<number, number>();
  await inSlices(directory.index.entries, ([id, blocks]) => {
    const isOwn = ({ start }: Block): boolean =>
      !!lines[start] && erased.isIn(lines[start]) && erased.isIn(directory.table.get(id)?.content ?? '');
    for (const block of blocks.filter(isOwn)) spared.add(block.start);
  });
  await inSlices([...directory.index.notes.values()].flat(), ({ start, end, text }) => {
    spans.set(start, end);
    // A note that says just the same is a duplicate which was not forgotten, and stays as a file would.
    if (!lines[start] || !erased.isIn(text) || /[\p{L}\p{N}]/u.test(erased.strike(text))) return;
    for (let at = start; at < end; at++) spared.add(at);
  });

  const struck: Span[] = [];
  await inSlices(lines.keys(), (start) => {
    const end = spans.get(start) ?? start + 1;
    const text = lines.slice(start, end).join('');
    if (!text || spared.has(start) || !erased.isIn(text)) return;
    lines.fill('', start, end);
    for (const [nth, line] of erased
      .strike(text)
      .split(/(?<=\n)/)
      .entries())
      lines[start + nth] = line;
    struck.push({ start, end });
  });
  return struck;
}
