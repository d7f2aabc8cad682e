// What this machine last knew of each fact that syncs: the base of every merge. It holds hashes, and no text.
import { existsSync } from 'node:fs';
import { TacitError } from '../../../../shared/errors.ts';
import { writeAtomic } from '../../../platform/files.ts';
import { mapInSlices } from '../../../platform/pacing.ts';
import { checksum } from '../../store/wording.ts';
import { type FactRecord, type Field, type Hashes, newChange } from '../record.ts';
import { linesOf, readText } from '../text-files.ts';

export interface Entry extends Omit<FactRecord, 'fact'> {
  hashes: Hashes;
  /** The token of its memory's id, that memory's `createdAt`, and its `version`. */
  file?: string;
  born?: string;
  version?: string;
  removed?: true;
  /** It went along with all the others, and stays on the other machines until the user says. */
  missing?: 'deleted' | 'reset';
  /** The remote has had it, so other machines may know it by this identity. */
  shared?: true;
  /** It is `settled`, and Review on this machine has been told. */
  reviewed?: true;
  /** Another machine forgot an earlier text of it, which the history here may still hold. */
  erasing?: true;
  /** What is about to be written to the store, so that after a crash it is not taken for an edit made here. */
  arriving?: Pick<FactRecord, 'changes'> & { hashes?: Hashes };
}

/** By identity. */
export type Ledger = Map<string, Entry>;

export function addChange(entry: Entry, field: Field, id = newChange()): void {
  entry.changes = { ...entry.changes, [field]: [...(entry.changes[field] ?? []), id] };
}

export function markRemoved(entry: Entry): void {
  if (!entry.removed) addChange(entry, 'text');
  Object.assign(entry, { removed: true, missing: undefined, version: undefined });
}

/**
 * Call it under the store's lock. The file is written only if `change` changed something. A caller that comes back
 * passes the same `last` each time, and the file is then parsed again only if someone else has changed it.
 */
export async function changeLedger<T>(
  file: string,
  change: (ledger: Ledger) => Promise<T>,
  last: { text?: string; ledger?: Ledger } = {},
): Promise<T> {
  const text = await readText(file);
  const [sum, ...lines] = linesOf(text);
  const before = lines.join('\n');
  if (text !== undefined && sum !== checksum(before)) {
    const wayOut =
      'Delete it and sync again. Facts are then matched by their text: none is lost, but one that was forgotten since the last sync may return.';
    throw new TacitError('invalid-argument', `${file} is damaged. ${wayOut}`);
  }
  // A line for each entry, so that a large ledger is read and written in slices.
  const ledger: Ledger =
    (last.text === before && last.ledger) || new Map(await mapInSlices(lines, JSON.parse));
  const result = await change(ledger);
  const after = (await mapInSlices(ledger, JSON.stringify)).join('\n');
  if (after !== before) await writeAtomic(file, `${checksum(after)}\n${after}`);
  Object.assign(last, { text: after, ledger });
  return result;
}

/** For a relink of two projects that both synced. Without its entries, a forgotten fact of the first would count as new. */
export async function joinLedgers(from: string, to: string): Promise<void> {
  if (!existsSync(from) || !existsSync(to)) return;
  const joining = await changeLedger(from, async (ledger) => ledger);
  await changeLedger(to, async (ledger) => {
    for (const [identity, entry] of joining) if (!ledger.has(identity)) ledger.set(identity, entry);
  });
}
