import { parseJson } from '../../../platform/json.ts';
import type { StateFiles } from '../collection.ts';

/** In lines, so that a relink can join two of them. */
const FILE = 'note-dates.jsonl';

/**
 * When each note in MEMORY.md was first seen. A note has no date of its own, and the index's modification
 * time serves only until the next save changes it.
 */
export class NoteDates {
  readonly #state: StateFiles;
  /** Keeps the notes that are gone too, so that one which Undo brings back has its age. */
  readonly #dates = new Map<string, string>();
  #saved: ReadonlyMap<string, unknown> | undefined;

  constructor(state: StateFiles) {
    this.#state = state;
  }

  async load(): Promise<void> {
    // Notes can be read without `.tacit/`. The first write will name what is wrong with it.
    const bytes = await this.#state.read(FILE).catch(() => undefined);
    for (const line of bytes?.toString().split('\n') ?? []) {
      const { id, at } = (parseJson(line) ?? {}) as Record<string, unknown>;
      if (typeof id === 'string' && typeof at === 'string' && Date.parse(at)) this.#dates.set(id, at);
    }
  }

  dateOf(id: string, indexModifiedMs: number): string {
    const date = this.#dates.get(id) ?? new Date(indexModifiedMs).toISOString();
    this.#dates.set(id, date);
    return date;
  }

  /** Under the lock. Writes these notes alone: an id is a hash of a text, which must not outlast a forget. */
  async save(notes: ReadonlyMap<string, unknown>): Promise<void> {
    // The index makes a new map whenever its notes may have changed.
    if (notes === this.#saved) return;
    const text = [...notes.keys()]
      .map((id) => `${JSON.stringify({ id, at: this.#dates.get(id) })}\n`)
      .join('');
    if (text === '') await this.#state.remove(FILE);
    else if (text !== (await this.#state.read(FILE))?.toString()) await this.#state.write(FILE, text);
    this.#saved = notes;
  }
}
