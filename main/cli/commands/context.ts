import { DEFAULT_WINDOW } from '../../../shared/settings.ts';
import { contextFor } from '../../memory/library/context.ts';
import { createPromptMemory } from '../../memory/recall/prompt-memory.ts';
import { optionalText } from '../input.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { print } from '../output.ts';
import { withMemory } from '../project-memory.ts';

export async function context(
  call: Invocation,
  words: string[],
  flags: { window?: number },
): Promise<number> {
  const message = await optionalText(words);
  const text = await withMemory(call, (_memory, { collections, recall, outdated }) => {
    // Looking at the text gives it to no model, so nothing is recorded as given.
    const both = [collections.project, collections.personal];
    const prompt = createPromptMemory({ collections: both, recall, outdated, onGiven() {} });
    return contextFor(prompt, message, flags.window ?? DEFAULT_WINDOW);
  });
  print(text);
  return EXIT.success;
}
