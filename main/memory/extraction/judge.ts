import type { Memory } from '../../../shared/memory.ts';
import type { Forgets } from '../forget/keep-out/records.ts';
import { bringsBack } from '../forget/keep-out/waiting.ts';
import { sameSubject } from '../text/key-words.ts';
import { sentencesOf } from '../text/sentences.ts';
import { checkChange, type Verdict } from './checks/check.ts';
import type { ExtractionContext } from './context.ts';
import { ASKED_FIRST, type CheckedChange, type Job } from './job.ts';
import type { SuggestedChange } from './types.ts';

const NEAREST_FACTS = 10;

/** What was true when the extractor was asked. The checks compare it with the store as it is now. */
export interface Snapshot {
  job: Job;
  source: CheckedChange['source'];
  /** The project's memories when the extractor was asked. */
  seen: readonly Memory[];
  instructions: string;
  forgets: Forgets;
}

/** Extraction runs late, so what it wrote counts as newer only if it came from a later turn. */
function isNewer(memory: Memory, job: Job, now: Date): boolean {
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

/** A verdict, and the memory that it would change. Call it under the lock. */
export async function judge(
  context: ExtractionContext,
  change: SuggestedChange,
  snapshot: Snapshot,
): Promise<{ verdict: Verdict; target?: Memory }> {
  const { collection, personal, recall, clock } = context;
  const { job, instructions, forgets, source } = snapshot;
  const identical = (text: string): Memory | undefined =>
    collection.findIdentical(text) ?? personal.findIdentical(text);
  const target = targetOf(context, change, snapshot);
  const known = [identical(change.content) ?? [], await recall.search(change.content, NEAREST_FACTS)]
    .flat()
    .filter((memory) => memory.scope !== target?.scope || memory.id !== target.id);
  // The job was to compare a saved fact with older ones, and the user has undone that save since.
  if (job.saved && !identical(job.saved)) return { verdict: { kind: 'drop', why: 'stale' } };
  // A file that was deleted by hand while the extractor ran stays deleted.
  if (snapshot.seen.some(({ id, content }) => !collection.get(id) && sameSubject(content, change.content))) {
    return { verdict: { kind: 'drop', why: 'stale' } };
  }
  const earlier = sentencesOf(context.earlier.get(job.chatId) ?? '');
  const { covers } = forgets.recent();
  const verdict = checkChange(change, {
    exchange: job.exchange,
    earlier: earlier.filter((sentence) => !covers(sentence)).join('\n'),
    hasReadMore: source === 'agent',
    day: new Date(job.startedAt),
    instructions,
    known,
    newer: known.filter((memory) => isNewer(memory, job, clock())),
    target,
    saved: job.saved,
  });
  return { verdict, target };
}

/** The change as it will be carried out, or undefined if that would bring back what was forgotten. */
export function toCheckedChange(
  context: ExtractionContext,
  { change, doubt }: Extract<Verdict, { kind: 'keep' }>,
  target: Memory | undefined,
  { job, forgets, source }: Snapshot,
): CheckedChange | undefined {
  const since = forgets.after(job.startedAt);
  // The user may say it again, but a model that still has it in its chat may not.
  if (bringsBack(change, since) || (doubt && bringsBack(change, forgets.recent()))) return undefined;

  const touchesForgotten = since.touches(change.content);
  const asksFirst = job.askFirst || context.host.askFirst();
  return {
    action: change.action,
    type: change.action === 'add' ? change.type : (target?.type ?? change.type),
    title: change.title,
    content: change.action === 'delete' ? (target?.content ?? '') : change.content,
    quote: change.quote || undefined,
    target: target && { id: target.id, version: target.version },
    doubt:
      doubt ??
      (touchesForgotten ? 'You said it before you had something related forgotten.' : undefined) ??
      (asksFirst ? ASKED_FIRST : undefined),
    source,
    chatId: job.chatId,
  };
}
