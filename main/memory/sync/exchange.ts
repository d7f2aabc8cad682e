// One sync of one target: fetch, bring its stores up to date, push. If another machine pushed first, again.
import { statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { TacitError } from '../../../shared/errors.ts';
import { inSlices } from '../../platform/pacing.ts';
import { addForgets, forgottenBy, formatForgets, readForgets } from './forgets.ts';
import { type Link, writeLink } from './link.ts';
import { changeLedger } from './local/ledger.ts';
import { type LocalStore, memoryStore, ruleStore } from './local/stores.ts';
import { type Reconciled, reconcile } from './reconcile.ts';
import { hashOf, type Item, unseen } from './record.ts';
import type { Branch, Tip } from './remote/branch.ts';
import {
  asFile,
  cardPath,
  FORGETS_FILE,
  FORMAT_FILE,
  formatFile,
  identityAt,
  readCard,
  readHeader,
  readRecords,
  recordFile,
  recordPath,
} from './remote/layout.ts';
import type { SyncTarget } from './types.ts';

const MAX_TRIES = 10;

/** A target that is on. The exchange keeps its `link` and its counts up to date. */
export interface Linked extends SyncTarget {
  link: Link;
  sent: number;
  received: number;
}

export interface Exchange {
  root: string;
  branch: Branch;
  now(): string;
  signal?: AbortSignal;
}

interface Outgoing {
  /** By path. One without a text is deleted. */
  files: Map<string, string | undefined>;
  /** Earlier commits may hold what was forgotten. */
  rewrite: boolean;
}

type Results = Map<LocalStore, Reconciled>;

const dirOf = ({ engine, scope }: SyncTarget): string => engine.collections[scope].dir;

function storesOf(target: SyncTarget): LocalStore[] {
  const { engine, scope, rules } = target;
  return [memoryStore(engine, scope), ...(rules ? [ruleStore(rules, dirOf(target))] : [])];
}

export async function exchange(job: Exchange, target: Linked): Promise<void> {
  const { root, branch, signal } = job;
  for (let tries = 1; tries <= MAX_TRIES; tries++) {
    const head = await branch.head();
    if (await isUpToDate(job, target, head)) return saveOutcome(target, { syncedAt: job.now() });

    const tip = await branch.fetch(head);
    const { forgets: theirForgets } = await readHeader(tip);
    await addForgets(root, theirForgets);
    // Counted before the stores are looked at, so that a forget which comes in between is still due next time.
    const applied = (await readForgets(root)).length;
    const outgoing: Outgoing = { files: new Map(), rewrite: false };
    const results = await catchUp(job, target, tip, outgoing, applied);
    await addForgetsTo(outgoing, tip, await readForgets(root), theirForgets);
    if (!tip.files.has(FORMAT_FILE)) outgoing.files.set(FORMAT_FILE, formatFile());

    const commit =
      outgoing.files.size > 0 ? await branch.push(tip, outgoing.files, outgoing.rewrite) : tip.commit;
    if (commit !== undefined) {
      for (const path of outgoing.files.keys())
        if (path.startsWith(target.link.folder) && identityAt(path)) target.sent++;
      return finish(job, target, results, commit, applied);
    }
    await setTimeout(Math.random() * 100 * tries, undefined, { signal });
  }
  throw new TacitError('busy', 'Other machines kept pushing first. Your changes are kept; sync again.');
}

/** Takes in the remote's records, and adds to `outgoing` what it lacks. */
async function catchUp(
  job: Exchange,
  target: Linked,
  tip: Tip,
  outgoing: Outgoing,
  forgets: number,
): Promise<Results> {
  const { link, engine } = target;
  await engine.decisions.refresh();
  const isFirst = link.last?.syncedAt === undefined;
  const results: Results = new Map();
  const unreadable: string[] = [];
  for (const store of storesOf(target)) {
    const folder = `${link.folder}/${store.kind}`;
    const { records: remote, damaged, edited } = await readRecords(tip, folder);
    const missing = target.missing ?? (isFirst ? 'restore' : undefined);
    const result = await reconcile({
      ...job,
      store,
      remote,
      isFirst,
      missing,
      decisions: engine.decisions,
    });
    // An edit by hand goes back with its id, so that the next one builds on it.
    await inSlices([...edited, ...result.outgoing], ([identity, record]) => {
      outgoing.files.set(recordPath(folder, identity), recordFile(record));
      const earlier = remote.get(identity);
      // A forget also takes its words out of other facts' quotes.
      const lostQuote = earlier?.fact?.quote && !record.fact?.quote && link.last?.forgets !== forgets;
      if (lostQuote || unseen(record.erasures, earlier?.erasures).length > 0) outgoing.rewrite = true;
    });
    for (const identity of damaged)
      if (!result.outgoing.has(identity)) unreadable.push(recordPath(folder, identity));
    results.set(store, result);
    target.received += result.received;
  }
  if (link.card && !(await readCard(tip, cardPath(link.folder))))
    outgoing.files.set(cardPath(link.folder), asFile(link.card));

  const all = [...results.values()];
  const warnings = [
    ...all.flatMap((each) => each.warnings),
    ...unreadable
      .slice(0, 3)
      .map((path) => `${path} on the remote is damaged, and was skipped. Mend or delete it.`),
  ];
  // Saved before the push, so that a conflict shows even if that fails.
  await saveOutcome(target, {
    state: undefined,
    conflicts: all[0]?.conflicts ?? [],
    missing: all.reduce((sum, { missing }) => sum + missing, 0),
    warnings: [...new Set(warnings)],
  });
  return results;
}

/** A forget clears the whole branch, also the folders of projects that this machine does not sync. */
async function addForgetsTo(
  outgoing: Outgoing,
  tip: Tip,
  forgets: string[],
  theirs: string[],
): Promise<void> {
  const isForgotten = forgottenBy(forgets);
  await inSlices([...tip.files.keys(), ...outgoing.files.keys()], (path) => {
    if (!isForgotten(identityAt(path) ?? '')) return;
    outgoing.files.set(path, undefined);
    outgoing.rewrite = true;
  });
  if (forgets.length === new Set(theirs).size) return;
  outgoing.files.set(FORGETS_FILE, formatForgets(forgets));
  outgoing.rewrite = true;
}

async function finish(
  job: Exchange,
  target: Linked,
  results: Results,
  commit: string,
  forgets: number,
): Promise<void> {
  const parts: (string | undefined)[] = [];
  for (const [store, { outgoing, memories }] of results) {
    if (outgoing.size > 0) await markShared(store, outgoing.keys());
    parts.push(memories && digestOf(memories));
  }
  const state = parts.includes(undefined) ? undefined : await stateOf(target, commit, forgets, parts);
  await saveOutcome(target, { syncedAt: job.now(), state, forgets });
}

function markShared(store: LocalStore, identities: Iterable<string>): Promise<void> {
  return store.locked(() =>
    changeLedger(store.ledger, async (ledger) => {
      for (const identity of identities) Object.assign(ledger.get(identity) ?? {}, { shared: true });
    }),
  );
}

async function isUpToDate({ root }: Exchange, target: Linked, head: string): Promise<boolean> {
  const state = target.link.last?.state;
  if (target.missing || !state?.startsWith(`${head} `)) return false;
  await target.engine.decisions.refresh();
  const parts = await Promise.all(storesOf(target).map(async (store) => digestOf(await store.read())));
  return state === (await stateOf(target, head, (await readForgets(root)).length, parts));
}

async function stateOf(target: Linked, commit: string, forgets: number, digests: unknown[]): Promise<string> {
  // Forgetting an earlier text changes the ledger, and no memory.
  const ledgers = storesOf(target).map(({ ledger }) => statSync(ledger, { throwIfNoEntry: false })?.mtimeMs);
  const decided = target.link.last?.conflicts.length ? target.engine.decisions.revision() : '';
  return `${commit} ${hashOf(JSON.stringify([forgets, digests, ledgers, decided]))}`;
}

/** A store gives the same array until something in it changes. */
const digests = new WeakMap<readonly Item[], string>();

function digestOf(memories: readonly Item[]): string {
  const digest =
    digests.get(memories) ??
    hashOf(
      memories
        .map(({ id, version }) => `${id} ${version}`)
        .sort()
        .join(),
    );
  digests.set(memories, digest);
  return digest;
}

function saveOutcome(target: Linked, outcome: Partial<Link['last']>): Promise<void> {
  target.link = {
    ...target.link,
    last: { conflicts: [], missing: 0, warnings: [], ...target.link.last, ...outcome },
  };
  return writeLink(dirOf(target), target.link);
}
