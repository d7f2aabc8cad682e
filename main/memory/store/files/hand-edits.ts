import type { Memory } from '../../../../shared/memory.ts';
import type { Clock } from '../../../platform/clock.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { type HistoryRecord, historyRecord } from '../history.ts';
import type { MemoryTable } from '../memory-table.ts';
import type { AddedByOthers, HistoryFile } from './history-file.ts';

interface HandEdit {
  id: string;
  at: string;
  before?: Memory;
  after?: Memory;
  /** Made once, so that its key is the same when it is shown and when it is written. */
  record?: HistoryRecord;
}

/** Changes that were seen on disk. They wait here for the next write, because reading writes nothing. */
export class HandEdits {
  #edits: HandEdit[] = [];
  readonly #latest = new Map<string, HandEdit>();
  readonly #history: HistoryFile;
  readonly #table: MemoryTable;
  readonly #clock: Clock;

  constructor(history: HistoryFile, table: MemoryTable, clock: Clock) {
    this.#history = history;
    this.#table = table;
    this.#clock = clock;
  }

  get isEmpty(): boolean {
    return this.#edits.length === 0;
  }

  add(before: Memory | undefined, after: Memory | undefined): void {
    const id = (after ?? before)?.id;
    if (id === undefined || before?.content === after?.content) return;
    // Editors save by emptying or removing a file and then writing it. That is one edit.
    const last = this.#latest.get(id);
    if (last && !last.after) {
      Object.assign(last, { after, record: undefined });
      return;
    }
    const edit = { id, at: this.#clock().toISOString(), before, after };
    this.#edits.push(edit);
    this.#latest.set(id, edit);
  }

  /** Under the lock. */
  async record(added: AddedByOthers): Promise<void> {
    const records = await this.unrecorded(added);
    this.#edits = [];
    this.#latest.clear();
    if (records.length > 0) await this.#history.append(records, { sync: true });
  }

  /** Another Tacit process's write looks like a hand edit too, but is in the history already. */
  async unrecorded(added?: AddedByOthers): Promise<HistoryRecord[]> {
    if (this.isEmpty) return [];
    const records = await this.#notAmong(added ?? (await this.#history.addedByOthers()));
    if (!records.some(({ action }) => action === 'saved')) return records;
    // A save is recorded before its file appears, so its record may be older than this process's first look.
    const latest = new Map((await this.#history.read()).map(({ id, after }) => [id, after]));
    return records.filter(({ id, action, after }) => {
      const isRecorded = action === 'saved' && latest.get(id) === after;
      latest.set(id, after);
      return !isRecorded;
    });
  }

  /**
   * A history that was rewritten, or that was absent, may mean a forget or a reset. The erased text
   * must not return as the `before` of a hand edit, so only edits to memories that still exist count then.
   */
  async #notAmong({ records: appended, wasAbsent }: AddedByOthers): Promise<HistoryRecord[]> {
    const wasRewritten = !appended;
    const recorded = new Set<string>();
    await inSlices(appended ?? (await this.#history.read()), ({ id, before, after }) => {
      recorded.add(versionKey(id, after));
      if (before && before.id !== id) recorded.add(versionKey(before.id, undefined));
    });
    const records: HistoryRecord[] = [];
    await inSlices(this.#edits, (edit) => {
      const { id, at, before, after } = edit;
      const current = this.#table.get(id);
      if (before?.content === after?.content || recorded.has(versionKey(id, after?.content))) return;
      if ((wasRewritten || wasAbsent) && !(after && current)) return;
      const isStillKept = before
        ? recorded.has(versionKey(id, before.content))
        : current?.content === after?.content;
      if (wasRewritten && !isStillKept) return;
      const action = !after ? 'removed' : before ? 'updated' : 'saved';
      edit.record ??= historyRecord({ id, at, action, source: 'file' }, before, after?.content);
      // The record's text has its secrets taken out, so it may match where the file's text did not.
      if (!recorded.has(versionKey(id, edit.record.after))) records.push(edit.record);
      if (wasRewritten) recorded.add(versionKey(id, after?.content));
    });
    return records;
  }
}

/** A memory with a text, or with none once it is removed. */
function versionKey(id: string, content: string | undefined): string {
  return `${id}\n${content}`;
}
