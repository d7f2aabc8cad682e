import type { PromptMemory } from '../types.ts';

/** The standing block, then what recall adds for the message: what the first turn of a chat sends. */
export async function contextFor(prompt: PromptMemory, message: string, window: number): Promise<string> {
  const standing = await prompt.standing(window);
  const recalled = await prompt.recall(message, window);
  return [standing.text, prompt.render(recalled, window)].filter((block) => block !== '').join('\n\n');
}
