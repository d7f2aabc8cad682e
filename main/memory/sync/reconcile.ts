// Brings one store on this machine up to date with the remote's records, and tells what the remote lacks.
import { messageOf } from '../../../shared/errors.ts';
import type { Memory } from '../../../shared/memory.ts';
import type { MissingAnswer } from '../../../shared/sync.ts';
import { inSlices, mapInSlices } from '../../platform/pacing.ts';
import type { Decisions } from '../review/decisions.ts';
import { sameTextKey } from '../text/same-text.ts';
import { followConflicts } from './conflicts.ts';
import { addForgets, forgottenBy, readForgets } from './forgets.ts';
import { forgetLines } from './local/erasures.ts';
import { changeLedger, type Entry, type Ledger } from './local/ledger.ts';
import { noteOwnChanges, type OwnChanges, settleMissing } from './local/own-changes.ts';
import type { Arrival, LocalStore, Snapshot } from './local/stores.ts';
import { mergeRecords } from './merge.ts';
import {
  checkedFact,
  type FactRecord,
  FIELDS,
  factOf,
  hashesOf,
  type Item,
  isAhead,
  newChange,
  union,
  unseen,
} from './record.ts';

/** Forgets, arrivals, forgets of earlier texts, a last look, and room for edits that come in between. */
const MAX_PASSES = 7;

export interface Reconciling {
  root: string;
  store: LocalStore;
  /** By identity. */
  remote: ReadonlyMap<string, FactRecord>;
  /** This store has never synced with that folder of the remote. */
  isFirst: boolean;
  missing?: MissingAnswer;
  decisions: Decisions;
  signal?: AbortSignal;
}

export interface Reconciled {
  outgoing: Map<string, FactRecord>;
  /** The store as the outgoing records describe it. Undefined if some arrival is still to be written. */
  memories?: readonly Item[];
  received: number;
  conflicts: [string, string][];
  missing: number;
  warnings: string[];
}

interface Pass extends Omit<Reconciled, 'received'> {
  erase: Item[];
  arrivals: Arrival[];
  keptElsewhere: [Memory, Memory][];
}

/**
 * Each pass plans under the store's lock, saves the plan in the ledger, and then carries it out. The next one finds
 * out from the store what was done, just as it would after a crash.
 */
export async function reconcile(job: Reconciling): Promise<Reconciled> {
  const { store, signal } = job;
  const lastLedger = {};
  let received = 0;
  for (let count = 1; ; count++) {
    signal?.throwIfAborted();
    const { erase, arrivals, keptElsewhere, ...result } = await store.locked((snapshot) =>
      changeLedger(store.ledger, (ledger) => plan(job, ledger, snapshot), lastLedger),
    );
    for (const pair of keptElsewhere) await job.decisions.keepBoth(...pair);
    if (erase.length + arrivals.length === 0) return { ...result, received };
    if (count === MAX_PASSES) return { ...result, received, memories: undefined };
    await (erase.length > 0 ? store.forget(erase) : store.apply(arrivals, signal));
    received += erase.length + arrivals.length;
  }
}

async function plan(job: Reconciling, ledger: Ledger, snapshot: Snapshot): Promise<Pass> {
  let isForgotten = forgottenBy(await readForgets(job.root));
  let own = await noteOwnChanges(ledger, snapshot, isForgotten);
  if (job.missing && [...ledger.values()].some(({ missing }) => missing)) {
    await addForgets(job.root, forgetLines(ledger, settleMissing(ledger, job.missing)));
    isForgotten = forgottenBy(await readForgets(job.root));
    own = await noteOwnChanges(ledger, snapshot, isForgotten);
  }
  const pass: Pass = {
    erase: await textsToErase(ledger, snapshot, own, isForgotten),
    arrivals: [],
    outgoing: new Map(),
    memories: snapshot.memories,
    conflicts: [],
    keptElsewhere: [],
    missing: [...ledger.values()].filter(({ missing, removed }) => missing && !removed).length,
    warnings: own.refusals.map((reason) => `A memory was not uploaded. ${reason}`),
  };
  if (pass.erase.length > 0) return pass;

  const remote = new Map([...job.remote].filter(([identity]) => !isForgotten(identity)));
  await adoptIdentities(ledger, own, remote, job.isFirst);
  await inSlices(remote, ([identity, theirs]) => {
    if (own.held.has(identity)) return;
    try {
      const arrival = takeIn(ledger, own.memories, identity, theirs);
      if (arrival) pass.arrivals.push(arrival);
    } catch (error) {
      own.held.add(identity);
      pass.warnings.push(`A memory on the remote was skipped. ${messageOf(error)}`);
    }
  });
  if (pass.arrivals.length === 0) pass.erase = await textsToErase(ledger, snapshot, own, isForgotten);
  Object.assign(pass, followConflicts(ledger, own.memories, job.decisions.keptBoth));
  await inSlices(ledger, ([identity, entry]) => {
    if (own.held.has(identity) || entry.arriving || !isAhead(entry, remote.get(identity) ?? { changes: {} }))
      return;
    pass.outgoing.set(identity, recordOf(entry, own.memories.get(identity)));
  });
  return pass;
}

/** What other machines forgot and this one still has. An entry is done with once nothing is left of it. */
async function textsToErase(
  ledger: Ledger,
  snapshot: Snapshot,
  { memories, held }: OwnChanges,
  isForgotten: (identity: string) => boolean,
): Promise<Item[]> {
  const due = [...ledger].filter(([identity, { erasing }]) => erasing || isForgotten(identity));
  if (due.length === 0) return [];
  const pastTextsOf = await snapshot.pastTexts();
  return due.flatMap(([identity, entry]) => {
    const memory = memories.get(identity);
    const refs = memory && isForgotten(identity) ? [memory] : pastTextsOf(entry, memory);
    // A file that cannot be read is erased once it can.
    if (refs.length > 0 || (held.has(identity) && !memory)) return refs;
    if (isForgotten(identity)) ledger.delete(identity);
    entry.erasing = undefined;
    return [];
  });
}

/** Two machines that were told the same thing have one fact. The one that is not yet on the remote gives way. */
async function adoptIdentities(
  ledger: Ledger,
  { memories }: OwnChanges,
  remote: ReadonlyMap<string, FactRecord>,
  isFirst: boolean,
): Promise<void> {
  const unshared = [...memories].filter(
    ([identity]) => !remote.has(identity) && (isFirst || !ledger.get(identity)?.shared),
  );
  if (unshared.length === 0) return;
  const unknown = [...remote].filter(([identity, { fact }]) => fact && !ledger.has(identity));
  const byText = new Map(
    await mapInSlices(
      unknown,
      ([identity, { fact }]) => [sameTextKey(fact?.content ?? ''), identity] as const,
    ),
  );
  await inSlices(byText.size > 0 ? unshared : [], ([identity, { content }]) => {
    const theirs = byText.get(sameTextKey(content));
    if (theirs && !ledger.has(theirs)) rename(ledger, memories, identity, theirs);
  });
}

function rename(ledger: Ledger, memories: Map<string, Item>, from: string, to: string): void {
  const [entry, memory] = [ledger.get(from), memories.get(from)];
  if (entry) ledger.set(to, { ...entry, shared: undefined, settled: undefined, reviewed: undefined });
  if (memory) memories.set(to, memory);
  ledger.delete(from);
  memories.delete(from);
}

/** Merges the remote's record into the ledger, and returns what that asks of the store. Throws if the store would refuse it. */
function takeIn(
  ledger: Ledger,
  memories: Map<string, Item>,
  identity: string,
  given: FactRecord,
): Arrival | undefined {
  const known = ledger.get(identity);
  if (known) known.shared = true;
  if (known && !isAhead(given, known)) return undefined;
  const theirs = { ...given, fact: given.fact && checkedFact(given.fact) };
  const current = memories.get(identity);
  const merged = known ? mergeRecords(recordOf(known, current), theirs) : theirs;
  const entry: Entry = known ?? { changes: {}, hashes: {}, shared: true };
  if (known && unseen(theirs.erasures, known.erasures).length > 0) known.erasing = true;
  if (merged === 'conflict') {
    // The text that is here becomes a fact of its own, and the remote's then arrives beside it.
    rename(ledger, memories, identity, `${identity}-${newChange()}`);
    return takeIn(ledger, memories, identity, given);
  }
  if (theirs.erasures) entry.erasures = union(entry.erasures, theirs.erasures);
  entry.settled ??= theirs.settled;
  entry.moved ??= theirs.moved;
  ledger.set(identity, entry);

  const { fact, changes } = merged;
  const hashes = fact && hashesOf(fact);
  const here = current && hashesOf(checkedFact(factOf(current)));
  if (FIELDS.every((field) => hashes?.[field] === here?.[field])) {
    Object.assign(entry, { changes, removed: fact ? undefined : true });
    return undefined;
  }
  entry.arriving = { changes, hashes };
  if (!current) entry.born = fact?.createdAt;
  return { current, fact };
}

function recordOf({ changes, erasures, settled, moved }: Entry, memory: Item | undefined): FactRecord {
  return { fact: memory && checkedFact(factOf(memory)), changes, erasures, settled, moved };
}
