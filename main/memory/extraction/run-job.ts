import { TacitError } from '../../../shared/errors.ts';
import type { ExtractionOutcome, Memory, MemoryChange } from '../../../shared/memory.ts';
import { withoutForgotten } from '../forget/keep-out/waiting.ts';
import { guardsInherited } from '../guards/succession.ts';
import { stemFlood } from './checks/flood.ts';
import { repeats } from './checks/repeats.ts';
import type { ExtractionContext } from './context.ts';
import type { CheckedChange, Job } from './job.ts';
import { judge, type Snapshot, toCheckedChange } from './judge.ts';
import { buildPrompt, shownId } from './prompt.ts';
import { findProposal, isTargetUnchanged, writeOrPropose } from './proposals.ts';
import { noticeRepetition } from './repetition/notice.ts';
import { saidBefore, typedAgain } from './repetition/said-again.ts';
import { parseReply } from './reply.ts';
import { extractByRules } from './rules/index.ts';
import type { SuggestedChange } from './types.ts';
import { confirmedQuestion, hasSomethingToLearn } from './worth-reading.ts';

const MAX_CHANGES = 5;
const MAX_DELETIONS = 5;
/** A reply that goes on past this is looping, and each suggestion costs a search under the lock. */
const MAX_JUDGED = 30;
const RELATED_FACTS = 8;

export const NOTHING_KEPT: ExtractionOutcome = { state: 'done', changes: [], secretSkipped: false };

/** Sends a prompt to the job's own provider. */
type Ask = (prompt: string) => Promise<string>;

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
  const suggestions = parseReply(await ask(buildPrompt(exchange, related, new Date(startedAt))));
  const ids = new Map(related.map((memory) => [shownId(memory), memory.id]));
  if (suggestions.length === 0) context.weakTurns.delete(job.chatId);
  return suggestions.map((change) => {
    const id = ids.get(change.id ?? '') ?? change.id?.replace(/\.md$/, '');
    // An update of a fact that the model made up can replace nothing, but what it says may be worth keeping.
    const isMadeUp = change.action === 'update' && !seen.some((memory) => memory.id === id);
    return isMadeUp ? { ...change, action: 'add' } : { ...change, id };
  });
}

async function planFor(
  context: ExtractionContext,
  suggestions: SuggestedChange[],
  snapshot: Snapshot,
): Promise<CheckedChange[]> {
  const plan: CheckedChange[] = [];
  const clashes = (one: CheckedChange, other: CheckedChange): boolean =>
    (one.target !== undefined && one.target.id === other.target?.id) ||
    (one.action !== 'delete' && other.action !== 'delete' && repeats(one.content, other.content));
  const repeated = await typedAgain(context, snapshot.job);
  for (const suggestion of suggestions.slice(0, MAX_JUDGED)) {
    const { verdict, target } = await judge(context, suggestion, snapshot);
    if (verdict.kind === 'repeat' && verdict.of) repeated.push(verdict.of);
    const change = verdict.kind === 'keep' && toCheckedChange(context, verdict, target, snapshot);
    if (!change || plan.some((other) => clashes(change, other))) continue;
    if (!change.doubt || !(await findProposal(context, change))) plan.push(change);
  }
  context.onRepeated?.(saidBefore(repeated, snapshot.job));
  // Doubtful changes must not crowd out those that rest on the user's words.
  const kept = plan.sort((a, b) => Number(!!a.doubt) - Number(!!b.doubt)).slice(0, MAX_CHANGES);
  const { chatId, provider } = snapshot.job;
  if (provider === undefined) return kept;
  const [changes, weakTurns] = stemFlood(kept, context.weakTurns.get(chatId) ?? 0);
  context.weakTurns.set(chatId, weakTurns);
  return changes;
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
): Promise<Pick<Snapshot, 'job' | 'forgets'> | undefined> {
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
