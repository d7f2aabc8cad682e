import type { MemoryType } from '../../../shared/memory.ts';
import { type GuardFlags, ruleIn } from '../guard-flags.ts';
import { requireText } from '../input.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { formatMemories, printResult } from '../output.ts';
import { withMemory } from '../project.ts';

interface Flags extends GuardFlags {
  type?: MemoryType;
  tag?: string[];
  personal?: boolean;
}

export async function remember(call: Invocation, words: string[], flags: Flags): Promise<number> {
  const content = await requireText(words, 'the text to remember');
  const scope = flags.personal ? 'personal' : 'project';
  const result = await withMemory(call.folder, (memory) =>
    memory.remember(content, { type: flags.type, tags: flags.tag, scope, guard: ruleIn(flags) }),
  );
  const heading = result.status === 'saved' ? 'Saved:' : 'Already remembered:';
  printResult(call, result, () => `${heading}\n${formatMemories([result.memory])}`);
  return EXIT.success;
}
