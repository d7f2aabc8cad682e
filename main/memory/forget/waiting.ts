// Takes forgotten text out of what is not yet memory: queued turns, and proposals.
import { MEMORY_SCOPES, type Memory } from '../../../shared/memory.ts';
import type { ExtractionContext } from '../extraction/context.ts';
import type { CheckedChange, Job } from '../extraction/job.ts';
import { isQuestion } from '../text/cues.ts';
import { sentencesOf } from '../text/sentences.ts';
import type { Forgets } from './keep-out.ts';

/** Records the forget, and applies it to the queue and the proposals. Call it under the project's lock. */
export async function purge(context: ExtractionContext, memories: readonly Memory[]): Promise<void> {
  const { jobs, proposals, forgotten, onProposalsChange } = context;
  for (const scope of MEMORY_SCOPES) {
    const own = memories.filter((memory) => memory.scope === scope);
    if (own.length === 0) continue;
    const texts = own.flatMap(({ content, quote }) => (quote ? [content, quote] : [content]));
    const forget = await forgotten.add(scope, texts);

    for (const key of await jobs.keys()) {
      const job = await jobs.read(key);
      await (job ? jobs.write(key, withoutCovered(job, forget)) : jobs.remove(key));
    }
    const ids = new Set(scope === 'project' ? own.map(({ id }) => id) : []);
    for (const key of await proposals.keys()) {
      const proposal = await proposals.read(key);
      if (proposal && !ids.has(proposal.target?.id ?? '') && !bringsBack(proposal, forget)) continue;
      await proposals.remove(key);
      onProposalsChange();
    }
  }
  await forgotten.tidy();
}

export function bringsBack(
  { content, quote, title }: Pick<CheckedChange, 'content' | 'quote' | 'title'>,
  forgets: Forgets,
): boolean {
  return [`${title ?? ''}\n${content}`, content, quote].some((text) => text && forgets.covers(text));
}

/**
 * The job less what was forgotten after its turn began. The assistant may repeat a fact from its chat long
 * after that, so its statements go whenever they were made. Its questions stay, for the user may say yes.
 */
export function withoutForgotten(job: Job, forgets: Forgets): Job {
  if (!forgets.firstAt) return job;
  const { covers } = forgets.specific();
  const clean = (text: string): string =>
    without(text, (sentence) => !isQuestion(sentence) && covers(sentence));
  const { exchange } = job;
  const cleaned = { ...exchange, assistant: clean(exchange.assistant), previous: clean(exchange.previous) };
  return withoutCovered({ ...job, exchange: cleaned }, forgets.after(job.startedAt));
}

function withoutCovered(job: Job, forgets: Forgets): Job {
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
