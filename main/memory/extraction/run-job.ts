import { TacitError } from '../../../shared/errors.ts';
import type { ExtractionOutcome, Memory, MemoryChange } from '../../../shared/memory.ts';
import type { Forgets } from '../forget/keep-out/records.ts';
import { withoutForgotten } from '../forget/keep-out/waiting.ts';
import { guardsInherited } from '../guards/succession.ts';
import type { Ask } from './ask-model.ts';
import { holdBackFlood } from './checks/flood.ts';
import { repeats } from './checks/repeats.ts';
import type { ExtractionContext } from './context.ts';
import { confirmedQuestion, hasSomethingToLearn } from './exchange.ts';
import { askedFirst, type CheckedChange, type Job } from './job.ts';
import { judge, type Snapshot } from './judge.ts';
import { buildPrompt } from './prompt.ts';
import { findProposal, isTargetUnchanged, writeOrPropose } from './proposals.ts';
import { saidAgain } from './repetition/said-again.ts';
import { noticeRepetition } from './repetition/tally.ts';
import { extractByRules } from './rules/index.ts';
import type { SuggestedChange } from './types.ts';

const MAX_CHANGES = 5;
const MAX_DELETIONS = 5;
/** A reply that goes on past this is looping, and each suggestion costs a search under the lock. */
const MAX_JUDGED = 30;
const RELATED_FACTS = 8;

export const NOTHING_KEPT: ExtractionOutcome = { state: 'done', changes: [], secretSkipped: false };

async function relatedTo({ recall }: ExtractionContext, { exchange, saved }: Job): Promise<Memory[]> {
  const query = `${exchange.typed}\n${confirmedQuestion(exchange) ?? ''}`;
  const found = await recall.search(query, RELATED_FACTS);
  // Shown the fact that "remember…" has just saved, a model would see nothing left to do.
  return found.filter(({ scope, content }) => scope === 'project' && content !== saved);
}

async function suggestFor(
  context: ExtractionContext,
  job: Job,
  seen: readonly Memory[],
  ask: Ask | undefined,
): Promise<SuggestedChange[]> {
  const { exchange, startedAt, plan } = job;
  if (plan || !hasSomethingToLearn(exchange)) return [];
  const related = await relatedTo(context, job);
  if (!ask) return extractByRules({ user: exchange.typed, previous: exchange.previous }, related);
  const suggestions = await ask(buildPrompt(exchange, related, new Date(startedAt)), related);
  // An update of a fact that the model made up can replace nothing, but what it says may be worth keeping.
  const isMadeUp = ({ action, id }: SuggestedChange): boolean =>
    action === 'update' && !seen.some((memory) => memory.id === id);
  return suggestions.map((change) => (isMadeUp(change) ? { ...change, action: 'add' } : change));
}

async function planFor(
  context: ExtractionContext,
  suggestions: SuggestedChange[],
  snapshot: Snapshot & { job: Job },
): Promise<CheckedChange[]> {
  const { job } = snapshot;
  const asksFirst = job.askFirst || context.host.askFirst();
  const plan: CheckedChange[] = [];
  const clashes = (one: CheckedChange, other: CheckedChange): boolean =>
    (one.target !== undefined && one.target.id === other.target?.id) ||
    (one.action !== 'delete' && other.action !== 'delete' && repeats(one.content, other.content));
  const repeated: Memory[] = [];
  for (const suggestion of suggestions.slice(0, MAX_JUDGED)) {
    const verdict = await judge(context, suggestion, snapshot);
    if (verdict.kind === 'repeat' && verdict.of) repeated.push(verdict.of);
    if (verdict.kind !== 'keep' || plan.some((other) => clashes(verdict.change, other))) continue;
    const waitsAlready = (asksFirst || verdict.change.doubt) && (await findProposal(context, verdict.change));
    if (!waitsAlready) plan.push(verdict.change);
  }
  context.onRepeated?.(await saidAgain(context, job, repeated));
  // Doubtful changes must not crowd out those that rest on the user's words.
  const kept = plan.sort((a, b) => Number(!!a.doubt) - Number(!!b.doubt)).slice(0, MAX_CHANGES);
  const changes = await holdBackFlood(context, job, kept, suggestions.length === 0);
  return asksFirst ? changes.map(askedFirst) : changes;
}

/** The receipt for a change that a run which was cut off had written already. */
async function alreadyWritten(
  { collection }: ExtractionContext,
  change: CheckedChange,
  since: string,
): Promise<MemoryChange | undefined> {
  const isDeletion = change.action === 'delete';
  const entry = (await collection.history(change.target?.id)).find(
    ({ at, source, action, after }) =>
      source === change.source &&
      Date.parse(at) >= Math.floor(Date.parse(since) / 1_000) * 1_000 &&
      (isDeletion ? action === 'removed' : after === change.content),
  );
  return (
    entry && { action: entry.action === 'restored' ? 'saved' : entry.action, ref: entry.ref, key: entry.key }
  );
}

/** Tells the jobs of earlier turns, which are waiting to be tried again, not to undo what this one wrote. */
async function tellEarlierJobs(
  { jobs, collection }: ExtractionContext,
  key: string,
  changes: MemoryChange[],
): Promise<void> {
  const versions = changes.flatMap(({ ref }) => (ref && collection.get(ref.id)?.version) ?? []);
  if (versions.length === 0) return;
  for (const earlier of (await jobs.keys()).filter((other) => other < key)) {
    const job = await jobs.read(earlier);
    if (job) await jobs.write(earlier, { ...job, overtakenBy: [...job.overtakenBy, ...versions] });
  }
}

/** The job as it is on disk now, less what was forgotten since, perhaps from another project. */
async function currentJob(
  context: ExtractionContext,
  key: string,
): Promise<{ job: Job; forgets: Forgets } | undefined> {
  const forgets = await context.forgotten.read();
  const job = await context.jobs.read(key);
  return job && { job: withoutForgotten(job, forgets), forgets };
}

/** Asks, checks, writes and removes the job. If it throws, the job is still queued. */
export async function runJob(
  context: ExtractionContext,
  key: string,
  ask: Ask | undefined,
): Promise<ExtractionOutcome> {
  const { collection, personal, jobs, host, clock } = context;
  await Promise.all([collection.refresh(), personal.refresh()]);
  const seen = collection.all();
  const asked = await currentJob(context, key);
  if (!asked) return NOTHING_KEPT;
  const suggestions = await suggestFor(context, asked.job, seen, ask);
  const deletions = suggestions.filter(({ action }) => action === 'delete').length;
  if (deletions > MAX_DELETIONS) {
    throw new TacitError(
      'limit',
      `The model asked to delete ${deletions} memories at once, so its reply was refused.`,
    );
  }
  const instructions = suggestions.length > 0 ? await host.instructions() : '';
  await personal.refresh();

  // Taking the lock would create a directory that the user has deleted.
  if (!(await jobs.read(key))) return NOTHING_KEPT;
  return collection.write(async (writer) => {
    const current = await currentJob(context, key);
    if (!current) return NOTHING_KEPT;
    const { job } = current;
    const plan = job.plan ?? {
      at: clock().toISOString(),
      changes: await planFor(context, suggestions, { ...current, source: 'extracted', seen, instructions }),
    };
    if (plan.changes.length > 0) await jobs.write(key, { ...job, plan });

    const inherited = guardsInherited(plan.changes, (id) => collection.get(id));
    const changes: MemoryChange[] = [];
    for (const change of plan.changes) {
      const written = job.plan && (await alreadyWritten(context, change, plan.at));
      if (written) changes.push(written);
      else if (isTargetUnchanged(context, change)) {
        const receipt = await writeOrPropose(context, writer, change, inherited.get(change));
        if (!change.quiet) changes.push(receipt);
      }
    }
    for (const wish of await noticeRepetition(context, job, current.forgets, plan.changes))
      changes.push(await writeOrPropose(context, writer, wish));
    await tellEarlierJobs(context, key, changes);
    await jobs.remove(key);
    return { state: 'done', changes, secretSkipped: job.heldSecret };
  });
}
