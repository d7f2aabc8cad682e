// Enters in the ledger what happened on this machine since it was last looked at, by whatever hand.
import { messageOf } from '../../../../shared/errors.ts';
import type { MissingAnswer } from '../../../../shared/sync.ts';
import { inSlices } from '../../../platform/pacing.ts';
import { tokenOf } from '../../store/scopes.ts';
import { checkedFact, FIELDS, factOf, type Hashes, hashesOf, type Item, newIdentity } from '../record.ts';
import { identify } from './identify.ts';
import { addChange, type Entry, type Ledger, markRemoved } from './ledger.ts';
import type { Snapshot } from './stores.ts';

/** This many going at once, if they are most of a store, looks like an accident even though some are left. */
const MANY = 10;

export interface OwnChanges {
  memories: Map<string, Item>;
  /** Identities that are neither sent nor received for now. */
  held: Set<string>;
  /** Why memories cannot travel, one reason for each. */
  refusals: string[];
}

export async function noteOwnChanges(
  ledger: Ledger,
  snapshot: Snapshot,
  isForgotten: (identity: string) => boolean,
): Promise<OwnChanges> {
  const memories = await identify(ledger, snapshot, isForgotten);
  const result: OwnChanges = { memories, held: new Set(), refusals: [] };
  await noteVanished(ledger, snapshot, result, isForgotten);

  const identities = new Map([...memories].map(([identity, memory]) => [memory, identity]));
  await inSlices(snapshot.memories, (memory) => {
    const known = identities.get(memory);
    const entry = ledger.get(known ?? '') ?? { changes: {}, hashes: {} };
    if (entry.version !== memory.version || entry.arriving) {
      const fact = factOf(memory);
      try {
        checkedFact(fact);
      } catch (error) {
        if (known) result.held.add(known);
        return result.refusals.push(messageOf(error));
      }
      noteFields(entry, hashesOf(fact));
    }
    Object.assign(entry, { file: tokenOf(memory), born: memory.createdAt, version: memory.version });
    entry.removed = entry.moved = entry.missing = entry.arriving = undefined;
    const identity = known ?? newIdentity();
    ledger.set(identity, entry);
    return memories.set(identity, memory);
  });
  return result;
}

function noteFields(entry: Entry, now: Hashes): void {
  const { arriving, removed } = entry;
  const wasAbsent = removed || entry.hashes.text === undefined;
  for (const field of FIELDS) {
    const hasChanged = now[field] !== entry.hashes[field];
    // A text that is neither the old one nor the arriving one may have been typed over either, so both are kept.
    const hasArrived =
      wasAbsent || now[field] === arriving?.hashes?.[field] || (hasChanged && field !== 'text');
    if (arriving?.hashes && hasArrived) {
      entry.changes = { ...entry.changes, [field]: arriving.changes[field] };
      if (now[field] !== arriving.hashes[field]) addChange(entry, field);
    } else if (hasChanged || (removed && field === 'text')) addChange(entry, field);
  }
  entry.hashes = now;
}

async function noteVanished(
  ledger: Ledger,
  snapshot: Snapshot,
  { memories, held }: OwnChanges,
  isForgotten: (identity: string) => boolean,
): Promise<void> {
  const vanished: Entry[] = [];
  for (const [identity, entry] of ledger) {
    if (memories.has(identity)) continue;
    const { arriving } = entry;
    entry.arriving = undefined;
    if (arriving && !arriving.hashes) Object.assign(entry, { changes: arriving.changes, removed: true });
    // It did not arrive, or was deleted right after. Its hashes stay, so that a forget finds it in the history.
    else if (arriving && !entry.changes.text)
      Object.assign(entry, { hashes: arriving.hashes, removed: true });
    if (entry.removed) entry.version = undefined;
    else if (snapshot.isUnreadable(entry)) held.add(identity);
    else if (isForgotten(identity)) markRemoved(entry);
    else if (entry.missing) held.add(identity);
    else vanished.push(entry);
  }
  if (vanished.length === 0) return;

  const wasMeant = await snapshot.removedOnPurpose();
  const lost = new Set(vanished.filter((entry) => !wasMeant(entry)));
  const filesLeft = [...memories.values()].filter(({ note }) => !note).length;
  const isEmptied = memories.size === 0 || (filesLeft === 0 && lost.size > 1);
  const isSuspect = isEmptied || (lost.size >= MANY && lost.size > memories.size);
  for (const entry of vanished) {
    if (isSuspect && lost.has(entry)) entry.missing = 'deleted';
    else markRemoved(entry);
  }
  for (const [identity, { missing, removed }] of ledger) if (missing && !removed) held.add(identity);
}

/** Returns the identities that the answer forgets: those that a reset erased. */
export function settleMissing(ledger: Ledger, answer: MissingAnswer): string[] {
  const forgotten: string[] = [];
  for (const [identity, entry] of [...ledger].filter(([, { missing }]) => missing)) {
    if (answer === 'restore' && !entry.removed) ledger.delete(identity);
    if (answer === 'remove' && entry.missing === 'reset') forgotten.push(identity);
    markRemoved(entry);
  }
  return forgotten;
}
