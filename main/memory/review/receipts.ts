import type { ChangeStatus, MemoryChange } from '../../../shared/memory.ts';
import type { Extraction } from '../extraction/types.ts';
import type { Collections } from '../store/scopes.ts';
import { formatStateMap, readStateMap } from '../store/state-map.ts';
import type { Edits, Review } from '../types.ts';

/** From the key of an accepted proposal to that of the history entry which it made. Neither holds any text. */
const ACCEPTED_FILE = 'accepted.json';
const MAX_ACCEPTED = 1_000;

interface ReceiptParts {
  collections: Collections;
  extraction: Extraction;
  edits: Edits;
  onChange(): void;
}

/** Keeps a chat's receipts true after what happens outside that chat: a decision under Review, or an import. */
export function followReceipts({
  collections,
  extraction,
  edits,
  onChange,
}: ReceiptParts): Pick<Review, 'decide' | 'describe'> {
  const { project } = collections;

  async function decide(key: string, accept: boolean): Promise<MemoryChange[]> {
    const changes = await extraction.decide(key, accept);
    if (!accept) return changes;
    const noting = project.write(async () => {
      const accepted = (await readStateMap(project.state, ACCEPTED_FILE)).set(key, changes[0]?.key ?? '');
      await project.state.write(ACCEPTED_FILE, formatStateMap(new Map([...accepted].slice(-MAX_ACCEPTED))));
    });
    // The memory is saved by now, and must not be reported as a failure for the sake of a receipt's wording.
    await noting.then(onChange, () => {});
    return changes;
  }

  async function describe(changes: MemoryChange[]): Promise<ChangeStatus[]> {
    const statuses = await edits.describe(changes);
    const hasProposal = changes.some(({ action }) => action === 'proposed');
    const accepted = hasProposal
      ? await readStateMap(project.state, ACCEPTED_FILE)
      : new Map<string, string>();
    const history = accepted.size > 0 ? await project.history() : [];
    return statuses.map((status, index) => {
      const { action, ref, key = '' } = changes[index] ?? {};
      if (action === 'proposed' && accepted.has(key)) {
        const entry = history.find((each) => each.key === accepted.get(key));
        return { ...status, accepted: true, text: entry?.after ?? entry?.before };
      }
      // An import brings a fact back without the history entry that its receipt names.
      const stored =
        action === 'saved' || action === 'updated' ? ref && collections[ref.scope].get(ref.id) : undefined;
      return stored && status.text === undefined ? { ...status, text: stored.content } : status;
    });
  }

  return { decide, describe };
}
