import type { Job } from './job.ts';
import type { Turn } from './types.ts';

/** What this process knows about a job, beside its file. */
export interface Entry {
  key: string;
  needsModel: boolean;
  /** The turn to which this process still owes a final report. */
  turn?: Pick<Turn, 'chatId' | 'turnId'>;
  lastReason?: string;
  /** A job belongs to one process, so that its receipt reaches the right chat. The claim ends with the process. */
  releaseClaim?: () => Promise<void>;
  /** Counted here as well as in the file, because a full disk cannot record its own failures. */
  failures?: number;
  /** When it may be tried again. A job that was given up never is, even if its file could not be removed. */
  retry?: NodeJS.Timeout | 'never';
}

export function turnOf({ chatId, turnId }: Job): Entry['turn'] {
  return { chatId, turnId };
}

export async function release(entry: Entry): Promise<void> {
  const { releaseClaim } = entry;
  entry.releaseClaim = undefined;
  await releaseClaim?.();
}
