// Stored memories that the user had to say once more, which shows that they did not hold.
import { type Memory, refKey } from '../../../../shared/memory.ts';
import { isQuestion } from '../../text/cues.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { repeats } from '../checks/repeats.ts';
import type { ExtractionContext } from '../context.ts';
import type { Job } from '../job.ts';

const NEAREST_FACTS = 5;
const MAX_SENTENCES = 20;

/** A model that is shown a fact suggests nothing for it, so the user's sentences are compared by code as well. */
export async function typedAgain({ recall }: ExtractionContext, { exchange }: Job): Promise<Memory[]> {
  const sentences = sentencesOf(exchange.typed)
    .filter((text) => !isQuestion(text))
    .slice(0, MAX_SENTENCES);
  return (await recall.search(sentences.join('\n'), NEAREST_FACTS)).filter(({ content, quote = content }) =>
    sentences.some((sentence) => repeats(sentence, content) || repeats(sentence, quote)),
  );
}

/** Each once, and without what this very turn saved. */
export function saidBefore(memories: readonly Memory[], { saved, startedAt }: Job): Memory[] {
  const older = memories.filter(({ content, createdAt }) => content !== saved && createdAt < startedAt);
  return [...new Map(older.map((memory) => [refKey(memory), memory])).values()];
}
