import { createOutdatedCheck } from '../recall/outdated.ts';
import { createPromptMemory } from '../recall/prompt-memory.ts';
import { createRecall } from '../recall/recall.ts';
import { openDecisions } from '../review/decisions.ts';
import type { EngineOptions, PromptMemory } from '../types.ts';

/** The standing block, then what recall adds for the message: what the first turn of a chat sends. */
export async function contextFor(prompt: PromptMemory, message: string, window: number): Promise<string> {
  const standing = await prompt.standing(window);
  const recalled = await prompt.recall(message, window);
  return [standing.text, prompt.render(recalled, window)].filter((block) => block !== '').join('\n\n');
}

export function previewContext(
  { folder, collections, clock }: Pick<EngineOptions, 'folder' | 'collections' | 'clock'>,
  message: string,
  window: number,
): Promise<string> {
  const both = [collections.project, collections.personal];
  const recall = createRecall({ collections: both, clock });
  const decisions = openDecisions(collections, createOutdatedCheck({ folder, clock }));
  const { outdated } = decisions;
  const prompt = createPromptMemory({ collections: both, recall, outdated, decisions, onGiven() {} });
  return contextFor(prompt, message, window).finally(recall.close);
}
