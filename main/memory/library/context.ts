import { createPromptMemory } from '../recall/prompt-memory.ts';
import { createRecall } from '../recall/recall.ts';
import { openDecisions } from '../review/decisions.ts';
import type { MemoryInFolder, PromptMemory } from '../types.ts';

/** The standing block, then what recall adds for the message: what the first turn of a chat sends. */
export async function contextFor(prompt: PromptMemory, message: string, window: number): Promise<string> {
  const standing = await prompt.standing(window);
  const recalled = await prompt.recall(message, window);
  return [standing.text, prompt.render(recalled, window)].filter((block) => block !== '').join('\n\n');
}

export function previewContext(memory: MemoryInFolder, message: string, window: number): Promise<string> {
  const collections = Object.values(memory.collections);
  const recall = createRecall({ collections, clock: memory.clock });
  const prompt = createPromptMemory({ collections, recall, decisions: openDecisions(memory), onGiven() {} });
  return contextFor(prompt, message, window).finally(recall.close);
}
