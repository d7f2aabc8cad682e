import { TacitError } from '../../../shared/errors.ts';
import { purge, withoutForgotten } from '../forget/waiting.ts';
import { intake } from './intake.ts';
import { decide, listProposals } from './proposals.ts';
import { newKey } from './records.ts';
import { suggest } from './suggest.ts';
import type { Extraction, Turn } from './types.ts';
import { Worker } from './worker.ts';
import { type ExtractionOptions, openWorkspace } from './workspace.ts';

/** On-device jobs take milliseconds each, so even a caller who will not wait for a model waits for them. */
const ON_DEVICE_GRACE_MS = 5_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

async function within(timeoutMs: number, work: Promise<void>): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise((resolve) => {
    timer = setTimeout(resolve, Math.min(timeoutMs, LONGEST_TIMER_MS));
  });
  await Promise.race([work, timeout]);
  clearTimeout(timer);
}

export function createExtraction(options: ExtractionOptions): Extraction {
  const workspace = openWorkspace(options);
  const worker = new Worker(workspace);
  /** Turns are queued one after another, and whatever waits for jobs waits for this first. */
  let arrivals: Promise<unknown> = Promise.resolve();
  let closing: Promise<void> | undefined;

  async function store(turn: Turn): Promise<boolean> {
    const job = await intake(workspace, turn);
    if (job) {
      await workspace.collection.write(async () => {
        await worker.add(
          newKey(new Date(job.startedAt)),
          withoutForgotten(job, await workspace.forgotten.read()),
        );
      });
    }
    worker.start();
    return job !== undefined;
  }

  async function idle(): Promise<void> {
    await arrivals;
    await worker.idle();
  }

  async function close(timeoutMs: number): Promise<void> {
    await within(timeoutMs, idle());
    worker.stopRequests();
    await within(Math.max(0, ON_DEVICE_GRACE_MS - timeoutMs), idle());
    await arrivals;
    await worker.stop();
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
      // A forget's record that cannot be removed now does no harm, and goes at the next start.
      arrivals = arrivals.then(() => workspace.forgotten.tidy()).catch(() => {});
      worker.start();
    },
    hold: () => worker.hold(),
    async discard(chatId) {
      await arrivals;
      await worker.discard(chatId);
    },
    suggest: (change, turn) => suggest(workspace, change, turn),
    proposals: () => listProposals(workspace),
    decide: (key, accept) => decide(workspace, key, accept),
    purge: (memories) => purge(workspace, memories),
    idle,
    close(timeoutMs) {
      closing ??= close(timeoutMs);
      return closing;
    },
  };
}
