import * as z from 'zod';
import { MEMORY_TYPES } from '../../../shared/memory.ts';
import { exchangeSchema } from './exchange.ts';

/** Where and when the user typed something. */
export const placeSchema = z.object({
  chatId: z.string(),
  turnId: z.string().optional(),
  at: z.iso.datetime(),
});

/** A change that passed the checks. It is written, or with a `doubt` proposed. */
export const checkedChangeSchema = z.object({
  action: z.enum(['add', 'update', 'delete']),
  type: z.enum(MEMORY_TYPES),
  title: z.string().optional(),
  /** For a deletion, the text that goes. */
  content: z.string(),
  quote: z.string().optional(),
  target: z.object({ id: z.string(), version: z.string() }).optional(),
  doubt: z.string().optional(),
  /** Only for the agent's own finding: what it rests on. */
  evidence: z.string().optional(),
  /** A proposal that gets no line in the chat. */
  quiet: z.boolean().optional(),
  source: z.enum(['extracted', 'agent']),
  chatId: z.string().optional(),
  /** Each time that it was said, oldest first, for a proposal that rests on earlier chats. */
  places: z.array(placeSchema).optional(),
});
export type CheckedChange = z.infer<typeof checkedChangeSchema>;

/** With "ask first" on, a change that passed every check waits too. */
export function askedFirst(change: CheckedChange): CheckedChange {
  return { ...change, doubt: change.doubt ?? 'You chose to be asked before anything is saved.' };
}

/** A turn in the queue. */
export const jobSchema = z.object({
  exchange: exchangeSchema,
  startedAt: z.iso.datetime(),
  provider: z.string().optional(),
  chatId: z.string().optional(),
  turnId: z.string().optional(),
  /** Recorded, because the process that runs the job may have other settings. */
  askFirst: z.boolean(),
  heldSecret: z.boolean(),
  /** The fact that the turn's "remember…" has saved already. */
  saved: z.string().optional(),
  failures: z.int().min(0),
  /** The versions of the memories that later turns wrote while this one waited, which it must not undo. */
  overtakenBy: z.array(z.string()),
  /** Stored before the first write, so that a job cut off there is finished and not asked again. */
  plan: z.object({ at: z.iso.datetime(), changes: z.array(checkedChangeSchema) }).optional(),
});
export type Job = z.infer<typeof jobSchema>;
