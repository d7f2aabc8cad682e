import { TacitError } from '../../../shared/errors.ts';
import { type ImportReport, MAX_MEMORY_LENGTH, type Memory } from '../../../shared/memory.ts';
import { inSlices } from '../../platform/pacing.ts';
import { redactSecrets } from '../../platform/secrets.ts';
import { asProposal } from '../guards/fields.ts';
import { checked, refuseIfFull, refuseIfLong } from '../store/checks.ts';
import type { Collection, NewMemory, Writer } from '../store/collection.ts';
import { freeName } from '../store/names.ts';
import { isSameText, sameTextKey } from '../text/same-text.ts';
import type { IncomingFact } from './types.ts';

/** Others wait for the store's lock while one batch is written. */
const BATCH_SIZE = 500;
const GUARDS_WAIT =
  'Imported guards stop nothing until you accept them, under Review or with tacit proposals.';

interface Run {
  report: ImportReport;
  dryRun: boolean;
  advance(records: number): void;
}

/** A preview and a real import make the same decisions. Only the writing differs. */
export async function addFacts(collection: Collection, given: IncomingFact[], run: Run): Promise<void> {
  if (given.length === 0) return;
  const { report } = run;
  // `topics/db` arrives as `topics-db`, and must not take that id from a record that has it.
  const isNested = ({ id }: IncomingFact): boolean => id?.includes('/') ?? false;
  const facts = [...given.filter((fact) => !isNested(fact)), ...given.filter(isNested)];
  await collection.refresh();
  const conflictOf = await conflictFinder(collection, facts);
  const seen = new Map<string, string>();
  let count = collection.all().length;

  async function place(draft: NewMemory, writer: Writer | undefined): Promise<void> {
    const identity = sameTextKey(draft.content);
    const known =
      isSameText(seen.get(identity) ?? '', draft.content) ||
      collection.findIdentical(draft.content) !== undefined;
    const other = known ? undefined : conflictOf(draft, identity);
    if (other) {
      const here = redactSecrets(other.content);
      // An export redacts a hand-written secret, so a text that differs only there is the same memory.
      if (isSameText(here, draft.content)) report.merged.push(draft.content);
      else report.conflicts.push({ id: redactSecrets(other.id), here, incoming: draft.content });
      return;
    }
    if (!known) refuseIfFull(count);
    await writer?.add(draft);
    seen.set(identity, draft.content);
    if (!known) count++;
    (known ? report.merged : report.added).push(draft.content);
    if (!known && draft.guard?.proposed && !report.warnings?.includes(GUARDS_WAIT))
      report.warnings = [...(report.warnings ?? []), GUARDS_WAIT];
  }

  for (let from = 0; from < facts.length; from += BATCH_SIZE) {
    const batch = facts.slice(from, from + BATCH_SIZE);
    const drafts: { record: string; draft: NewMemory }[] = [];
    await inSlices(batch, ({ record, scope: _scope, mayBeLong, ...fields }) =>
      orSkip(report, record, () => {
        if (!mayBeLong) refuseIfLong('A memory', fields.content.trim(), MAX_MEMORY_LENGTH);
        const guard = fields.guard && asProposal(fields.guard);
        drafts.push({ record, draft: checked({ ...fields, guard, source: 'imported' }) });
      }),
    );
    const placeAll = (writer?: Writer): Promise<void> =>
      inSlices(drafts, ({ record, draft }) => orSkip(report, record, () => place(draft, writer)));
    if (drafts.length > 0) await (run.dryRun ? placeAll() : collection.write(placeAll));
    run.advance(batch.length);
  }
}

/** A fault of the record skips it. A fault of the store, such as a full disk, ends the import. */
async function orSkip(report: ImportReport, record: string, work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof TacitError) || !['secret', 'limit', 'invalid-argument'].includes(error.code))
      throw error;
    report.skipped.push({ record, reason: error.message });
  }
}

/** Finds the memory here that has a record's id, or that had its text before an edit. */
async function conflictFinder(
  collection: Collection,
  facts: IncomingFact[],
): Promise<(draft: NewMemory, identity: string) => Memory | undefined> {
  // Only memories from before the import can conflict, not those that it adds.
  const earlierIds = new Set(collection.all().map((memory) => memory.id));
  const formerTexts = new Map<string, string>();
  await inSlices(await collection.history(), ({ action, before, ref }) => {
    if (action === 'updated' && before) formerTexts.set(sameTextKey(before), ref.id);
  });
  const incomingIds = new Set(facts.map(({ id }) => id));
  /** Where an earlier import put a record whose id the store could not keep. */
  const renamed = (id: string): string | undefined => {
    const name = freeName(id, id, (taken) => taken !== id && incomingIds.has(taken));
    return collection.get(name)?.source === 'imported' ? name : undefined;
  };
  return ({ id }, identity) => {
    const ids = id === undefined ? [] : [id, renamed(id)];
    const match = [...ids, formerTexts.get(identity)].find((one) => one !== undefined && earlierIds.has(one));
    return match === undefined ? undefined : collection.get(match);
  };
}
