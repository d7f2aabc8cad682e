import { homedir } from 'node:os';
import type { AgentId } from '../../../shared/other-agents.ts';
import { completerOf } from '../../chat/models.ts';
import { memoriesRoot } from '../../memory/open.ts';
import { readRecord } from '../../other-agents/records.ts';
import { chosenModelIn, saveQueuedTurns } from '../../other-agents/saving.ts';
import { EXIT, type Invocation } from '../invocation.ts';

/** The worker that a hook starts, so that the hook need not wait for a model. */
export async function saveTurns({ folder }: Invocation, agent: AgentId): Promise<number> {
  const root = memoriesRoot(process.env, homedir());
  const record = await readRecord(root, agent);
  const model = record && chosenModelIn(process.env, record);
  await saveQueuedTurns(folder, root, (provider) =>
    provider === model?.provider ? completerOf(model) : undefined,
  );
  return EXIT.success;
}
