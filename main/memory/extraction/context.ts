import * as z from 'zod';
import type { Memory } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { type ForgetRecords, openForgetRecords } from '../forget/keep-out/records.ts';
import type { Recall } from '../recall/types.ts';
import type { Collection } from '../store/collection.ts';
import { checkedChangeSchema, type Job, jobSchema } from './job.ts';
import { openRecords, type Records } from './records.ts';
import type { ExtractionHost } from './types.ts';

export interface ExtractionOptions {
  collection: Collection;
  personal: Collection;
  recall: Recall;
  clock: Clock;
  host: ExtractionHost;
  /** Keys the records of what was forgotten. See `openForgetRecords`. */
  forgetSecretFile?: string;
  onProposalsChange(): void;
  /** Hears of the memories that the user has had to say again. */
  onRepeated?(memories: Memory[]): void;
}

const proposalSchema = checkedChangeSchema.extend({ at: z.iso.datetime(), doubt: z.string() });

/** What extraction works on. Jobs and proposals change only under the project's lock. */
export interface ExtractionContext extends ExtractionOptions {
  jobs: Records<Job>;
  proposals: Records<z.infer<typeof proposalSchema>>;
  forgotten: ForgetRecords;
  /** Turns that name no chat, as the library's do, count as one chat for as long as the memory is open. */
  ownChatId: string;
  /**
   * What the user typed earlier, by chat. It is not queued on disk, since it can hold a secret or a fact
   * that was forgotten since. After a restart, a name that only it would vouch for waits for approval.
   */
  earlier: Map<string | undefined, string>;
}

export function openContext(options: ExtractionOptions): ExtractionContext {
  const { collection, personal } = options;
  return {
    ...options,
    jobs: openRecords(collection.state, 'queue', jobSchema),
    proposals: openRecords(collection.state, 'proposals', proposalSchema),
    ownChatId: crypto.randomUUID(),
    forgotten: openForgetRecords({ project: collection, personal }, options.clock, options.forgetSecretFile),
    earlier: new Map(),
  };
}
