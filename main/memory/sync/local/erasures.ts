// Once a memory is erased, nothing tells a forget from a deletion. So the eraser says here, beforehand, what it will do.
import { TacitError } from '../../../../shared/errors.ts';
import { groupBy } from '../../../../shared/group-by.ts';
import type { Memory } from '../../../../shared/memory.ts';
import { earlierTexts, presentNames } from '../../forget/earlier-texts.ts';
import type { Collection } from '../../store/collection.ts';
import { tokenOf } from '../../store/scopes.ts';
import { addForgets, forgottenBy, isSplitFrom, originOf, readForgets } from '../forgets.ts';
import { ledgerFile, rootOf } from '../places.ts';
import { type Item, newChange, newIdentity, textHash } from '../record.ts';
import { identify } from './identify.ts';
import { addChange, changeLedger, type Ledger, markRemoved } from './ledger.ts';

export type PlannedErasure =
  /** `ids` go whole, `texts` is every text that goes, and the owners in `partly` lose points or earlier texts. */
  | {
      kind: 'forget';
      ids: ReadonlySet<string>;
      texts: readonly Memory[];
      partly?: readonly { owner: Memory; part: { points: string[] } }[];
    }
  /** They live on elsewhere: as `copies` in the store `to`, or in an instruction file. */
  | { kind: 'move'; ids: ReadonlySet<string>; to?: Collection; copies?: ReadonlyMap<string, Memory> }
  | { kind: 'reset'; everywhere: boolean };

/** Call it under the store's lock, and for a move under both. */
export async function noteErasure(
  collection: Collection,
  files: string[],
  planned: PlannedErasure,
): Promise<void> {
  const root = rootOf(collection);
  const isForgotten = forgottenBy(await readForgets(root));
  const note = async (ledger: Ledger): Promise<void> => {
    const contents = { memories: collection.all(), history: () => collection.history() };
    const memories = await identify(ledger, contents, isForgotten);
    if (planned.kind === 'move') return noteMove(ledger, memories, planned);
    const own = new Map([...ledger].filter(([identity, { moved }]) => !moved || memories.has(identity)));
    if (planned.kind === 'reset' && !planned.everywhere) {
      for (const entry of own.values()) entry.missing = 'reset';
      return;
    }
    const going =
      planned.kind === 'reset' ? [...own.keys()] : await noteForget(collection, own, memories, planned);
    // What is forgotten already has arrived by sync, which needs its entry until the erasure is through.
    const fresh = going.filter((identity) => !isForgotten(identity));
    await addForgets(root, forgetLines(ledger, fresh));
    // Undo, or saying it again, then makes a new identity.
    for (const identity of fresh) ledger.delete(identity);
  };
  for (const file of files)
    await changeLedger(file, note).catch((error) => {
      // A damaged ledger must not stop a forget. The next sync reports it.
      if (!(error instanceof TacitError && error.code === 'invalid-argument')) throw error;
    });
}

/** The other text of a conflict stays if this machine knew of it. */
export function forgetLines(ledger: Ledger, identities: readonly string[]): string[] {
  const going = new Set(identities);
  const staying = groupBy(
    [...ledger.keys()].filter((identity) => !going.has(identity)),
    originOf,
  );
  return identities.map((identity) =>
    [
      identity,
      ...(staying.get(originOf(identity)) ?? []).filter((other) => isSplitFrom(other, identity)),
    ].join(' '),
  );
}

/**
 * Returns the identities that go whole. A forget of a part, or of a memory that never synced, gives one that nothing
 * has: its words may be on the branch all the same, and any new forget makes the next sync rewrite that.
 */
async function noteForget(
  collection: Collection,
  ledger: Ledger,
  memories: ReadonlyMap<string, Item>,
  { ids, texts, partly = [] }: PlannedErasure & { kind: 'forget' },
): Promise<string[]> {
  const files = new Set([...ids].map((id) => tokenOf({ id })));
  const hashes = new Set(texts.map(({ content }) => textHash(content)));
  // A memory also loses earlier texts when the history under one of its old names goes.
  const names = presentNames(collection, await earlierTexts(collection));
  const lostPoints = new Map([...ids].map((id) => [names.get(id), [] as string[]]));
  for (const { owner, part } of partly) lostPoints.set(owner.id, part.points);
  const going: string[] = [];
  for (const [identity, entry] of ledger) {
    const memory = memories.get(identity);
    const isGoing = memory
      ? ids.has(memory.id)
      : files.has(entry.file ?? '') || hashes.has(entry.hashes.text ?? '');
    if (isGoing) going.push(identity);
    const points = memory && !isGoing && lostPoints.get(memory.id);
    if (!points || (points.length === 0 && entry.erasing)) continue;
    const erasure = newChange();
    entry.erasures = [...(entry.erasures ?? []), erasure];
    if (points.length > 0) addChange(entry, 'text', erasure);
  }
  const isFromSync = [...ledger.values()].some(({ erasing }) => erasing);
  return going.length > 0 || isFromSync ? going : [newIdentity()];
}

/** The copy keeps the identity, so that forgetting it also clears the history that it left on other machines. */
async function noteMove(
  ledger: Ledger,
  memories: ReadonlyMap<string, Item>,
  { ids, to, copies }: PlannedErasure & { kind: 'move' },
): Promise<void> {
  const moving = [...memories].filter(([, { id }]) => ids.has(id));
  for (const [identity, entry] of ledger)
    if (ids.has(memories.get(identity)?.id ?? '')) markRemoved(Object.assign(entry, { moved: true }));
  if (!to) return;
  await changeLedger(ledgerFile(to.dir), async (other) => {
    for (const [identity, { id }] of moving) {
      const copy = copies?.get(id);
      if (!copy || (other.has(identity) && !other.get(identity)?.removed)) continue;
      const entry = other.get(identity) ?? { changes: {}, hashes: {}, shared: true };
      const hashes = { ...entry.hashes, text: textHash(copy.content) };
      addChange(entry, 'text');
      other.set(identity, {
        ...entry,
        hashes,
        file: tokenOf(copy),
        born: copy.createdAt,
        removed: undefined,
        moved: undefined,
      });
    }
  });
}
