import { randomUUID } from 'node:crypto';
import type { HistoryEntry, Memory, MemoryScope, MemorySource } from '../../../shared/memory.ts';
import { inSlices } from '../../platform/pacing.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import type { StoredMemory } from './memory-store.ts';
import { labelsOf } from './wording.ts';

/** One change, with all that is needed to reverse it. A `before` with another id is a reworded note. */
export interface HistoryRecord {
  key: string;
  id: string;
  at: string;
  action: HistoryEntry['action'];
  source: MemorySource;
  before?: StoredMemory;
  after?: string;
}

/** Where a collection's changes are kept, oldest first. */
export interface History {
  read(): Promise<HistoryRecord[]>;
  find(key: string): Promise<HistoryRecord | undefined>;
  /** Resolves to a function that takes them off again. */
  append(changes: readonly HistoryRecord[], options: { sync: boolean }): Promise<() => void>;
  replace(changes: readonly HistoryRecord[]): Promise<void>;
  /** A removed memory keeps its id, so that it can be restored under it. */
  wasRemoved(id: string): boolean;
}

/** Text written by hand was never checked, so its secrets are taken out here. */
export function historyRecord(
  what: Pick<HistoryRecord, 'action' | 'source' | 'at' | 'id'>,
  before: Memory | undefined,
  after: string | undefined,
): HistoryRecord {
  return {
    key: randomUUID(),
    ...what,
    before: before && redacted(before),
    after: after && redactSecrets(after),
  };
}

export function storedOf({
  scope,
  file,
  version,
  note,
  byAnotherAgent,
  guardFault,
  ...stored
}: Memory): StoredMemory {
  return stored;
}

/** Newest first. */
export async function entriesOf(
  changes: readonly HistoryRecord[],
  scope: MemoryScope,
  id?: string,
): Promise<HistoryEntry[]> {
  const ids = id === undefined ? undefined : lineage(changes, id);
  const entries: HistoryEntry[] = [];
  await inSlices(changes, ({ key, id, at, action, source, before, after }) => {
    if (ids && !ids.has(id)) return;
    const entry: HistoryEntry = { key, ref: { scope, id }, at, action, source };
    if (before) entry.before = before.content;
    if (after !== undefined) entry.after = after;
    entries.push(entry);
  });
  return entries.reverse();
}

export function renamed(changes: readonly HistoryRecord[], from: string, to: string): HistoryRecord[] {
  return changes.map(({ id, before, ...rest }) => ({
    ...rest,
    id: id === from ? to : id,
    before: before?.id === from ? { ...before, id: to } : before,
  }));
}

/** This id and those that the memory had earlier: a note's id changes with its text. */
function lineage(changes: readonly HistoryRecord[], latest: string): Set<string> {
  const all = new Set([latest]);
  for (const { id, before } of changes.toReversed()) if (before && all.has(id)) all.add(before.id);
  return all;
}

export function historyInProcess(): History {
  let changes: HistoryRecord[] = [];
  const removed = new Set<string>();
  const add = (more: readonly HistoryRecord[]): void => {
    for (const change of more) {
      changes.push(change);
      if (change.action === 'removed') removed.add(change.id);
    }
  };
  return {
    read: async () => [...changes],
    find: async (key) => changes.findLast((change) => change.key === key),
    async append(more) {
      add(more);
      return () => changes.splice(changes.length - more.length);
    },
    async replace(kept) {
      changes = [];
      removed.clear();
      add(kept);
    },
    wasRemoved: (id) => removed.has(id),
  };
}

function redacted(memory: Memory): StoredMemory {
  const content = redactSecrets(memory.content);
  const stored = { ...storedOf(memory), content, tags: memory.tags.map((tag) => redactSecrets(tag)) };
  // A title or a summary may end in the middle of a secret, where it would not be recognised.
  if (content !== memory.content) return { ...stored, ...labelsOf(content), quote: undefined };
  const [title, summary] = [redactSecrets(memory.title), redactSecrets(memory.summary)];
  return { ...stored, title, summary, quote: memory.quote && redactSecrets(memory.quote) };
}
