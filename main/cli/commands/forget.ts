import { requireText } from '../input.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { formatMemories, printResult, tell } from '../output.ts';
import { withMemory } from '../project.ts';

export async function forget(call: Invocation, words: string[], { all }: { all?: boolean }): Promise<number> {
  const phrase = await requireText(words, 'a phrase or an id');
  const result = await withMemory(call.folder, (memory) => memory.forget(phrase, { all }));
  if (result.forgotten.length > 0) {
    printResult(call, result, () => `Forgotten:\n${formatMemories(result.forgotten)}`);
    return EXIT.success;
  }
  const orAll = all ? '' : ', or add --all to forget every memory that holds all of the words, whole';
  const why = result.candidates.length > 0 ? `Name one of these by its id${orAll}.` : 'No memory matches.';
  tell(`Nothing was forgotten. ${why}`);
  printResult(call, result, () => formatMemories(result.candidates));
  return EXIT.failure;
}
