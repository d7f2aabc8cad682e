import { createExtraction } from '../../main/memory/extraction/extraction.ts';
import { parseReply } from '../../main/memory/extraction/reply.ts';
import { extractByRules } from '../../main/memory/extraction/rules/index.ts';
import type { Complete, Turn } from '../../main/memory/extraction/types.ts';
import { createRecall } from '../../main/memory/recall/recall.ts';
import { openBackendCollection } from '../../main/memory/store/backend-collection.ts';
import { InMemoryStore } from '../../main/memory/store/in-memory-store.ts';
import { systemClock as clock } from '../../main/platform/clock.ts';
import type { ExtractionOutcome, Memory, Proposal } from '../../shared/memory.ts';

const TIMEOUT_MS = 1_800_000;

/** An extractor's figures, by the label of their row. */
export type Column = Record<string, string | number>;

interface TurnResult {
  /** The changes that the extractor put forward, before any check. */
  suggested: number;
  failure?: string;
  /** Whether the chat would show a receipt. */
  hasReceipt: boolean;
}

/** One empty project, with the product's own queue, prompt, parser and checks. */
interface Trial {
  observe(turn: Pick<Turn, 'user' | 'assistant' | 'previous' | 'chatId'>): Promise<TurnResult>;
  held(): Promise<{ memories: readonly Memory[]; proposals: Proposal[] }>;
  /** Closes the project, and returns what it held. */
  end: Trial['held'];
}

/** Without `complete`, the on-device rules extract. A turn gets one try, so that failures are counted. */
export async function startTrial(
  complete: Complete | undefined,
  { known = [], instructions = '' }: { known?: string[]; instructions?: string } = {},
): Promise<Trial> {
  const collection = openBackendCollection({ store: new InMemoryStore(), scope: 'project', clock });
  const personal = openBackendCollection({ store: new InMemoryStore(), scope: 'personal', clock });
  const recall = createRecall({ collections: [collection, personal], clock });
  let last: { outcome?: ExtractionOutcome; suggested: number } = { suggested: 0 };

  const counted: Complete | undefined =
    complete &&
    (async (prompt, options) => {
      const reply = await complete(prompt, options);
      last.suggested = parseReply(reply).length;
      return reply;
    });
  const extraction = createExtraction({
    collection,
    personal,
    recall,
    clock,
    onProposalsChange() {},
    host: {
      model: () => counted,
      instructions: async () => instructions,
      askFirst: () => false,
      timeoutMs: () => TIMEOUT_MS,
      report(_turn, outcome) {
        last.outcome ??= outcome;
      },
    },
  });
  await collection.write(async (writer) => {
    for (const content of known) await writer.add({ content, type: 'project', source: 'user' });
  });

  const held: Trial['held'] = async () => ({
    memories: collection.all(),
    proposals: await extraction.proposals(),
  });

  return {
    async observe({ chatId = 'trial', ...turn }) {
      last = { suggested: complete ? 0 : extractByRules(turn, collection.all()).length };
      const provider = complete && 'model';
      await extraction.enqueue({ ...turn, provider, chatId, startedAt: clock().toISOString() });
      await extraction.idle();
      await extraction.discard(chatId);
      const { outcome, suggested } = last;
      if (outcome && outcome.state !== 'done')
        return { suggested, failure: outcome.reason, hasReceipt: true };
      return { suggested, hasReceipt: (outcome?.changes.length ?? 0) > 0 };
    },
    held,
    async end() {
      const atEnd = await held();
      await extraction.close(0);
      await recall.close();
      return atEnd;
    },
  };
}
