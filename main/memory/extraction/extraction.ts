import { TacitError } from '../../../shared/errors.ts';
import { agentOf } from '../../../shared/other-agents.ts';
import { within } from '../../platform/pacing.ts';
import { purge, withoutForgotten } from '../forget/keep-out/waiting.ts';
import { markAsRead } from './catch-up/progress.ts';
import { type ExtractionOptions, openContext } from './context.ts';
import { jobFor } from './new-job.ts';
import { decide, listProposals } from './proposals.ts';
import { ExtractionQueue } from './queue.ts';
import { newKey } from './records.ts';
import { checkAndSave } from './remember-tool.ts';
import type { Extraction, Turn } from './types.ts';

/** On-device jobs take milliseconds each, so even a caller who will not wait for a model waits for them. */
const ON_DEVICE_GRACE_MS = 5_000;

export function createExtraction(options: ExtractionOptions): Extraction {
  const context = openContext(options);
  const queue = new ExtractionQueue(context);
  /** Turns are queued one after another, and whatever waits for jobs waits for this first. */
  let arrivals: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;

  async function store(turn: Turn): Promise<boolean> {
    const job = await jobFor(context, turn);
    if (job) {
      await context.collection.write(async () => {
        await queue.add(
          newKey(new Date(job.startedAt)),
          withoutForgotten(job, await context.forgotten.read()),
        );
      });
    }
    if (agentOf(turn.chatId)) await markAsRead(context, turn);
    queue.start();
    return job !== undefined;
  }

  /** The first release stored unkeyed hashes of forgotten text. Reading converts them, now or at a later run. */
  const migrateForgets = (): Promise<unknown> => context.forgotten.read().catch(() => undefined);

  async function idle(): Promise<void> {
    await arrivals;
    await queue.idle();
  }

  async function close(timeoutMs: number): Promise<void> {
    arrivals = arrivals.then(migrateForgets);
    await within(idle(), timeoutMs);
    queue.hold();
    await within(idle(), Math.max(0, ON_DEVICE_GRACE_MS - timeoutMs));
    await arrivals;
    await queue.stop();
  }

  return {
    async enqueue(turn) {
      if (closing)
        throw new TacitError('closed', 'This memory is closed, so the turn was not queued. Open it again.');
      const stored = arrivals.then(() => store(turn));
      arrivals = stored.catch(() => {});
      return stored;
    },
    resume() {
      arrivals = arrivals.then(migrateForgets);
      queue.start();
    },
    hold: () => queue.hold(),
    async discard(chatId) {
      await arrivals;
      await queue.discard(chatId);
    },
    suggest: (change, turn, evidence) => checkAndSave(context, change, turn, evidence),
    earlierChats: async () => (await import('./catch-up/earlier-chats.ts')).openEarlierChats(context),
    proposals: () => listProposals(context),
    decide: (key, accept) => decide(context, key, accept),
    purge: (memories, reason) => purge(context, memories, reason),
    forgets: context.forgotten.read,
    idle,
    close(timeoutMs) {
      closing ??= close(timeoutMs);
      return closing;
    },
  };
}
