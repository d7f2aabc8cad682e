import type { Memory } from '../../../shared/memory.ts';
import type { Forgets } from '../forget/keep-out/records.ts';
import { bringsBack } from '../forget/keep-out/waiting.ts';
import { sameSubject } from '../text/key-words.ts';
import { sentencesOf } from '../text/sentences.ts';
import { checkChange, type Verdict } from './checks/check.ts';
import type { ExtractionContext } from './context.ts';
import type { CheckedChange, Job } from './job.ts';
import type { SuggestedChange } from './types.ts';

const NEAREST_FACTS = 10;
const NEAR_A_FORGET = 'You said it before you had something related forgotten.';

/** What was true when the extractor was asked. The checks compare it with the store as it is now. */
export interface Snapshot {
  job: Pick<Job, 'exchange' | 'startedAt' | 'chatId' | 'saved' | 'overtakenBy'>;
  source: CheckedChange['source'];
  /** The project's memories when the extractor was asked. */
  seen: readonly Memory[];
  instructions: string;
  forgets: Forgets;
}

/**
 * Whether a memory was stated after the job's turn. An extracted one is dated when its job ran, which may be
 * long after its turn, so for those the queue keeps a list.
 */
function isNewer(memory: Memory, job: Snapshot['job'], now: Date): boolean {
  if (memory.source === 'extracted') return job.overtakenBy.includes(memory.version);
  const written = Date.parse(memory.updatedAt);
  return written > Date.parse(job.startedAt) && written <= now.getTime();
}

function targetOf(
  { collection, clock }: ExtractionContext,
  { action, id }: SuggestedChange,
  { job, seen }: Snapshot,
): Memory | undefined {
  if (action === 'add' || !id) return undefined;
  const target = collection.get(id) ?? collection.get(id.replace(/\.md$/, ''));
  const asSeen = seen.some((memory) => memory.id === target?.id && memory.version === target.version);
  return target && asSeen && !isNewer(target, job, clock()) ? target : undefined;
}

/** Checks a suggestion against the user's words, the store and what was forgotten. Call it under the lock. */
export async function judge(
  context: ExtractionContext,
  suggested: SuggestedChange,
  snapshot: Snapshot,
): Promise<Verdict<{ change: CheckedChange }>> {
  const { collection, personal, recall, clock } = context;
  const { job, seen, instructions, forgets, source } = snapshot;
  const identical = (text: string): Memory | undefined =>
    collection.findIdentical(text) ?? personal.findIdentical(text);
  const target = targetOf(context, suggested, snapshot);
  const known = [identical(suggested.content) ?? [], await recall.search(suggested.content, NEAREST_FACTS)]
    .flat()
    .filter((memory) => memory.scope !== target?.scope || memory.id !== target.id);
  // The job was to compare a saved fact with older ones, and the user has undone that save since.
  if (job.saved && !identical(job.saved)) return { kind: 'drop', why: 'stale' };
  // A file that was deleted by hand while the extractor ran stays deleted.
  if (seen.some(({ id, content }) => !collection.get(id) && sameSubject(content, suggested.content)))
    return { kind: 'drop', why: 'stale' };

  const [recently, sinceSaid] = [forgets.recent(), forgets.after(job.startedAt)];
  const earlier = sentencesOf(context.earlier.get(job.chatId) ?? '');
  const verdict = checkChange(suggested, {
    exchange: job.exchange,
    earlier: earlier.filter((sentence) => !recently.covers(sentence)).join('\n'),
    isFromAgent: source === 'agent',
    day: new Date(job.startedAt),
    instructions,
    known,
    newer: known.filter((memory) => isNewer(memory, job, clock())),
    target,
    saved: job.saved,
  });
  if (verdict.kind !== 'keep') return verdict;
  const { change, doubt } = verdict;
  // The user may say it again, but a model that still has it in its chat may not.
  if (bringsBack(change, sinceSaid) || (doubt && bringsBack(change, recently)))
    return { kind: 'drop', why: 'forgotten' };

  return {
    kind: 'keep',
    change: {
      action: change.action,
      type: target?.type ?? change.type,
      title: change.title,
      content: change.action === 'delete' ? (target?.content ?? '') : change.content,
      quote: change.quote || undefined,
      target: target && { id: target.id, version: target.version },
      doubt: doubt ?? (sinceSaid.touches(change.content) ? NEAR_A_FORGET : undefined),
      source,
      chatId: job.chatId,
    },
  };
}
