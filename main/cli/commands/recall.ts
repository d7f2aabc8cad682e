import type { SemanticStatus } from '../../../shared/memory.ts';
import { startEmbedder } from '../../memory/library/semantic.ts';
import { requireText } from '../input.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { formatMemories, printResult, tell } from '../output.ts';
import { startProgress } from '../progress.ts';
import { withMemory } from '../project-memory.ts';

export async function recall(
  call: Invocation,
  words: string[],
  flags: { limit: number; semantic?: boolean },
): Promise<number> {
  const query = await requireText(words, 'a query');
  const progress = startProgress(process.stderr);

  function showStatus(status: SemanticStatus): void {
    if (status.state === 'downloading')
      progress.update('Downloading the model', status.receivedBytes, status.totalBytes);
    else progress.end();
    if (status.state === 'failed') tell(`Searching by keyword only. ${status.reason}`);
  }

  const embedder = flags.semantic ? await startEmbedder(showStatus) : undefined;
  const found = await withMemory({ folder: call.folder, embedder }, async (memory, engine) => {
    await engine.refresh();
    await engine.recall.settled((done, total) => progress.update('Indexing', done, total));
    return memory.recallSimilar(query, flags.limit);
  }).finally(progress.end);

  if (found.length === 0 && !call.json) tell('No memory bears on that.');
  printResult(call, found, () => formatMemories(found));
  return EXIT.success;
}
