import type { Memory } from '../../../../shared/memory.ts';
import type { Clock } from '../../../platform/clock.ts';
import { type HistoryRecord, historyRecord } from '../history.ts';
import type { MemoryTable } from '../memory-table.ts';
import { inSlices } from '../pacing.ts';

/** What became of the history since this process last looked. `absent` is a directory that had none. */
export type Continuity = 'unbroken' | 'rewritten' | 'absent';

interface Sighting {
  id: string;
  at: string;
  before?: Memory;
  after?: Memory;
  change?: HistoryRecord;
}

/** Changes that were seen on disk. They wait here for the next write, because reading writes nothing. */
export class HandEdits {
  #sightings: Sighting[] = [];
  readonly #latest = new Map<string, Sighting>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  get isEmpty(): boolean {
    return this.#sightings.length === 0;
  }

  saw(before: Memory | undefined, after: Memory | undefined): void {
    const id = (after ?? before)?.id;
    if (id === undefined || before?.content === after?.content) return;
    // Editors save by emptying or removing a file and then writing it. That is one edit.
    const last = this.#latest.get(id);
    if (last && !last.after) {
      Object.assign(last, { after, change: undefined });
      return;
    }
    const sighting = { id, at: this.#clock().toISOString(), before, after };
    this.#sightings.push(sighting);
    this.#latest.set(id, sighting);
  }

  clear(): void {
    this.#sightings = [];
    this.#latest.clear();
  }

  /**
   * Those that no Tacit process has recorded. Only an unbroken history shows that a text was not
   * forgotten or reset meanwhile, and such a text must not come back by this way.
   */
  async unrecorded(
    recorded: readonly HistoryRecord[],
    continuity: Continuity,
    table: MemoryTable,
  ): Promise<HistoryRecord[]> {
    const known = new Set<string>();
    await inSlices(recorded, ({ id, before, after }) => {
      known.add(`${id}\n${after}`);
      if (before && before.id !== id) known.add(`${before.id}\n${undefined}`);
    });
    const changes: HistoryRecord[] = [];
    await inSlices(this.#sightings, (sighting) => {
      const { id, at, before, after } = sighting;
      if (before?.content === after?.content || known.has(`${id}\n${after?.content}`)) return;
      if (continuity !== 'unbroken' && (!after || !table.get(id))) return;
      const isStillKept = before
        ? known.has(`${id}\n${before.content}`)
        : table.get(id)?.content === after?.content;
      if (continuity === 'rewritten' && !isStillKept) return;
      const action = !after ? 'removed' : before ? 'updated' : 'saved';
      sighting.change ??= historyRecord({ id, at, action, source: 'file' }, before, after?.content);
      if (!known.has(`${id}\n${sighting.change.after}`)) changes.push(sighting.change);
      if (continuity === 'rewritten') known.add(`${id}\n${after?.content}`);
    });
    return changes;
  }
}
