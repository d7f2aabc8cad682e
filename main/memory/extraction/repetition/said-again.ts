// Stored memories that the user had to say once more, which shows that they did not hold.
import { type Memory, refKey } from '../../../../shared/memory.ts';
import { isQuestion } from '../../text/cues.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { repeats } from '../checks/repeats.ts';
import type { ExtractionContext } from '../context.ts';
import type { Job } from '../job.ts';

const NEAREST_FACTS = 5;
const MAX_SENTENCES = 20;

/**
 * `matched` are those that the checks found a suggestion to repeat. A model that is shown a fact suggests nothing
 * for it, so the user's sentences are compared by code as well. What this very turn saved does not count.
 */
export async function saidAgain(
  { recall }: ExtractionContext,
  job: Job,
  matched: Memory[],
): Promise<Memory[]> {
  const sentences = sentencesOf(job.exchange.typed)
    .filter((text) => !isQuestion(text))
    .slice(0, MAX_SENTENCES);
  const typed = (await recall.search(sentences.join('\n'), NEAREST_FACTS)).filter(
    ({ content, quote = content }) =>
      sentences.some((sentence) => repeats(sentence, content) || repeats(sentence, quote)),
  );
  const once = new Map([...typed, ...matched].map((memory) => [refKey(memory), memory]));
  return [...once.values()].filter(
    ({ content, createdAt }) => content !== job.saved && createdAt < job.startedAt,
  );
}
