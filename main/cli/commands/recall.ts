import type { SemanticStatus } from '../../../shared/memory.ts';
import { requireText } from '../input.ts';
import { EXIT, type Invocation } from '../invocation.ts';
import { formatMemories, printResult, tell } from '../output.ts';
import { startProgress } from '../progress.ts';
import { withProject } from '../project.ts';

export async function recall(
  call: Invocation,
  words: string[],
  flags: { limit: number; semantic?: boolean },
): Promise<number> {
  const query = await requireText(words, 'a query');
  const progress = startProgress(process.stderr);

  function onSemanticStatus(status: SemanticStatus): void {
    if (status.state === 'downloading')
      progress.update('Downloading the model', status.receivedBytes, status.totalBytes);
    else progress.end();
    if (status.state === 'failed') tell(`Searching by keyword only. ${status.reason}`);
  }

  const onProgress = (done: number, total: number): void => progress.update('Indexing', done, total);
  const found = await withProject(call.folder, (project) =>
    project.search(query, { ...flags, onSemanticStatus, onProgress }),
  ).finally(progress.end);

  if (found.length === 0 && !call.json) tell('No memory bears on that.');
  printResult(call, found, () => formatMemories(found));
  return EXIT.success;
}
