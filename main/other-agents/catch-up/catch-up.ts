// Proposes memories from what the user typed to the other agents before. For the window and the command alike.
import { AGENT_IDS, agentOf, type CatchUpOffer } from '../../../shared/other-agents.ts';
import type { ReadOptions } from '../../memory/extraction/catch-up/types.ts';
import type { ExtractionHost } from '../../memory/extraction/types.ts';
import type { Place } from '../connect/agents.ts';
import { withEngine } from '../engine.ts';
import { messagesOf } from './messages.ts';

/** Counts what has not been read. It sends nothing and keeps nothing. */
export function offerCatchUp(folder: string, place: Place): Promise<CatchUpOffer> {
  return withEngine({ folder, root: place.root }, {}, async ({ extraction }) => {
    const notes: string[] = [];
    const earlier = await extraction.earlierChats();
    const { chatIds, ...size } = await earlier.measure(messagesOf(folder, place, { notes }));
    const agents = AGENT_IDS.filter((agent) => chatIds.some((chatId) => agentOf(chatId) === agent));
    return { ...size, agents, notes };
  });
}

/** Reads what has not been read. Each batch is kept as it ends, so whatever stops it, the next call goes on from there. */
export function catchUp(
  folder: string,
  place: Place,
  options: ReadOptions,
  host: Partial<ExtractionHost> = {},
): Promise<void> {
  return withEngine({ folder, root: place.root }, host, async ({ extraction }, project) => {
    await project.create();
    const earlier = await extraction.earlierChats();
    await earlier.read(messagesOf(folder, place, options), options).catch((error: unknown) => {
      if (!options.signal.aborted) throw error;
    });
  });
}
