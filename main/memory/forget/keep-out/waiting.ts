// Takes forgotten text out of what is not yet memory: queued turns, proposals, and what hooks heard.
import type { Memory } from '../../../../shared/memory.ts';
import type { ExtractionContext } from '../../extraction/context.ts';
import type { CheckedChange, Job } from '../../extraction/job.ts';
import { projectsSharing } from '../../project/location.ts';
import { HEARD_FOLDER, type StateFiles } from '../../store/collection.ts';
import { StateDir } from '../../store/files/state-dir.ts';
import { isQuestion } from '../../text/cues.ts';
import { sentencesOf } from '../../text/sentences.ts';
import type { Forgets } from './records.ts';

type Said = Pick<Job, 'exchange' | 'startedAt' | 'saved' | 'plan'>;

/** A `reset` takes every proposal along. A memory that was `moved` is still remembered, so nothing is kept out. */
export type PurgeReason = 'forgotten' | 'reset' | 'moved';

/**
 * Records the forget of these memories, all of one scope, and applies it to the queue and the proposals.
 * Resolves to a way back for the record and the proposals. Call both under the project's lock.
 */
export async function purge(
  context: ExtractionContext,
  memories: readonly Memory[],
  reason: PurgeReason = 'forgotten',
): Promise<() => Promise<void>> {
  const { jobs, proposals, forgotten, onProposalsChange } = context;
  const scope = memories[0]?.scope ?? 'project';
  const texts = memories.flatMap(({ content, quote }) => (quote ? [content, quote] : [content]));
  const record = reason !== 'moved' && texts.length > 0 ? await forgotten.add(scope, texts) : undefined;
  if (record) {
    for (const key of await jobs.keys()) {
      const job = await jobs.read(key);
      await (job ? jobs.write(key, withoutCovered(job, record.forget)) : jobs.remove(key));
    }
    await purgeHeard(context.collection.state, record.forget);
    // Another project's store that cannot be written must not stop the forget. What it heard expires in a day.
    for (const dir of scope === 'personal' ? projectsSharing(context.personal.dir) : [])
      await purgeHeard(new StateDir(dir), record.forget).catch(() => undefined);
  }

  const ids = new Set(scope === 'project' ? memories.map(({ id }) => id) : []);
  const waiting = await proposals.all();
  const withdrawn = waiting.filter(
    ([, proposal]) =>
      reason === 'reset' ||
      ids.has(proposal.target?.id ?? '') ||
      (record && bringsBack(proposal, record.forget)),
  );
  // A proposal that cannot be read may hold the text too, and goes as well.
  const staying = new Set(waiting.filter((entry) => !withdrawn.includes(entry)).map(([key]) => key));
  for (const key of await proposals.keys()) if (!staying.has(key)) await proposals.remove(key);
  if (withdrawn.length > 0) onProposalsChange();

  return async () => {
    await record?.remove();
    const forgets = await forgotten.read();
    for (const [key, proposal] of withdrawn) {
      if (!bringsBack(proposal, forgets.after(proposal.at))) await proposals.write(key, proposal);
    }
    if (withdrawn.length > 0) onProposalsChange();
  };
}

async function purgeHeard(state: StateFiles, { covers }: Forgets): Promise<void> {
  for (const name of await state.list(HEARD_FOLDER)) {
    const heard = (await state.read(name))?.toString() ?? '';
    const kept = without(heard, covers);
    if (kept !== heard) await state.write(name, kept);
  }
}

export function bringsBack(
  { content, quote, title, evidence }: Pick<CheckedChange, 'content' | 'quote' | 'title' | 'evidence'>,
  forgets: Forgets,
): boolean {
  return [`${title ?? ''}\n${content}`, content, quote, evidence].some(
    (text) => text && forgets.covers(text),
  );
}

/**
 * The job less what was forgotten after its turn began. The assistant may repeat a fact from its chat long
 * after that, so its statements go whenever they were made. Its questions stay, for the user may say yes.
 */
export function withoutForgotten<T extends Said>(job: T, forgets: Forgets): T {
  if (!forgets.firstAt) return job;
  const { covers } = forgets.recent();
  const clean = (text: string): string =>
    without(text, (sentence) => !isQuestion(sentence) && covers(sentence));
  const { exchange } = job;
  const cleaned = { ...exchange, assistant: clean(exchange.assistant), previous: clean(exchange.previous) };
  return withoutCovered({ ...job, exchange: cleaned }, forgets.after(job.startedAt));
}

function withoutCovered<T extends Said>(job: T, forgets: Forgets): T {
  const clean = (text: string): string => without(text, forgets.covers);
  const { exchange, saved, plan } = job;
  return {
    ...job,
    exchange: {
      typed: clean(exchange.typed),
      pasted: clean(exchange.pasted),
      assistant: clean(exchange.assistant),
      previous: clean(exchange.previous),
    },
    saved: saved && !forgets.covers(saved) ? saved : undefined,
    plan: plan && { ...plan, changes: plan.changes.filter((change) => !bringsBack(change, forgets)) },
  };
}

function without(text: string, unwanted: (sentence: string) => boolean): string {
  const sentences = sentencesOf(text);
  const kept = sentences.filter((sentence) => !unwanted(sentence));
  return kept.length === sentences.length ? text : kept.join('\n');
}
