import { homedir } from 'node:os';
import type { SemanticStatus } from '../../../shared/memory.ts';
import { openEmbedder } from '../recall/semantic/embedder.ts';
import type { Embedder } from '../recall/types.ts';

/** A failure is reported and not thrown, so that memory works offline, by keyword. */
export async function startEmbedder(
  onStatus: (status: SemanticStatus) => void = warnOfFailure,
): Promise<Embedder> {
  const embedder = openEmbedder(process.env, homedir());
  embedder.onStatus(onStatus);
  await embedder.start({});
  return embedder;
}

function warnOfFailure(status: SemanticStatus): void {
  if (status.state === 'failed') process.emitWarning(`Tacit recalls by keyword only. ${status.reason}`);
}
