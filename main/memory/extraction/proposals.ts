import { TacitError } from '../../../shared/errors.ts';
import type { Guard } from '../../../shared/guard.ts';
import { type MemoryChange, type Proposal, refOf } from '../../../shared/memory.ts';
import type { Writer } from '../store/collection.ts';
import { repeats } from './checks/repeats.ts';
import type { ExtractionContext } from './context.ts';
import type { CheckedChange } from './job.ts';
import { newKey } from './records.ts';

export const MAX_PROPOSALS = 50;

/** The key of a waiting proposal that says the same. */
export async function findProposal(
  { proposals }: ExtractionContext,
  change: CheckedChange,
): Promise<string | undefined> {
  const same = (other: CheckedChange): boolean =>
    other.action === change.action &&
    other.target?.version === change.target?.version &&
    (other.content === change.content || repeats(change.content, other.content));
  return (await proposals.all()).find(([, other]) => same(other))?.[0];
}

export function isTargetUnchanged({ collection }: ExtractionContext, { target }: CheckedChange): boolean {
  return !target || collection.get(target.id)?.version === target.version;
}

async function write(writer: Writer, change: CheckedChange, guard?: Guard): Promise<MemoryChange> {
  const { action, type, title, content, quote, chatId, source, target } = change;
  if (!target) {
    const saved = await writer.add({ type, title, content, quote, chatId, source, ...(guard && { guard }) });
    return { action: saved.status, ref: refOf(saved.memory), ...('key' in saved && { key: saved.key }) };
  }
  const { memory, key } =
    action === 'delete'
      ? await writer.remove(target.id, source)
      : await writer.update(target.id, { content, quote, chatId, ...(title && { title }), guard }, source);
  return { action: action === 'delete' ? 'removed' : 'updated', ref: refOf(memory), key };
}

/**
 * Drops the oldest past the limit, a flooding model's first. Those with `places` are exempt, since they would never
 * be proposed again.
 */
async function makeRoom({ proposals }: ExtractionContext): Promise<void> {
  if ((await proposals.keys()).length <= MAX_PROPOSALS) return;
  const capped = (await proposals.all()).filter(([, { places }]) => !places);
  capped.sort(([, a], [, b]) => Number(!!b.quiet) - Number(!!a.quiet));
  for (const [oldest] of capped.slice(0, -MAX_PROPOSALS)) await proposals.remove(oldest);
}

/** Writes a change, or proposes it if it has a doubt. Past the limit, the oldest proposals make room. */
export async function writeOrPropose(
  context: ExtractionContext,
  writer: Writer,
  change: CheckedChange,
  inherited?: Guard,
): Promise<MemoryChange> {
  const { proposals, clock, onProposalsChange } = context;
  const waiting = await findProposal(context, change);
  if (change.doubt) {
    if (waiting) return { action: 'proposed', key: waiting };
    const key = newKey(clock());
    await proposals.write(key, { ...change, doubt: change.doubt, at: clock().toISOString() });
    await makeRoom(context);
    onProposalsChange();
    return { action: 'proposed', key };
  }
  const written = await write(writer, change, inherited);
  if (waiting) {
    await proposals.remove(waiting);
    onProposalsChange();
  }
  return written;
}

/** Newest first. */
export async function listProposals({ proposals, collection }: ExtractionContext): Promise<Proposal[]> {
  return (await proposals.all())
    .reverse()
    .map(([key, { at, action, type, content, target, quote, chatId, places, evidence, doubt }]) => ({
      key,
      at,
      action,
      type,
      content,
      target: target && { scope: collection.scope, id: target.id },
      quote,
      chatId,
      places,
      evidence,
      reason: doubt,
    }));
}

export async function decide(
  context: ExtractionContext,
  key: string,
  accept: boolean,
): Promise<MemoryChange[]> {
  const { proposals, collection, onProposalsChange } = context;
  const read = async (): Promise<CheckedChange> => {
    const proposal = await proposals.read(key);
    if (!proposal) throw new TacitError('not-found', 'That proposal no longer waits. Nothing was changed.');
    return proposal;
  };
  // Taking the lock would create a directory that the user has deleted.
  await read();
  const changes = await collection.write(async (writer) => {
    const proposal = await read();
    if (accept && !isTargetUnchanged(context, proposal)) {
      throw new TacitError(
        'conflict',
        'The memory that this proposal changes was edited or removed since. Dismiss the proposal, and edit the memory itself.',
      );
    }
    const written = accept ? [await write(writer, proposal)] : [];
    await proposals.remove(key);
    return written;
  });
  onProposalsChange();
  return changes;
}
