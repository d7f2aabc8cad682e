// Which messages catching up has read, and what it has proposed. It stores keyed hashes, and no text.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import type { ExtractionContext } from '../context.ts';
import { exchangeOf } from '../exchange.ts';
import { openRecords } from '../records.ts';
import type { Turn } from '../types.ts';

const KEY = 'progress';
const progressSchema = z.object({ read: z.array(z.string()), proposed: z.array(z.string()) });

interface Hashes {
  has(text: string): boolean;
  add(text: string): void;
  delete(text: string): void;
}

export interface Progress {
  /** By `messageKey`. */
  read: Hashes;
  /** The statements that were proposed. They stay after the decision, so that a rejected one does not come back. */
  proposed: Hashes;
  /** Hold the project's lock from opening to saving. */
  save(): Promise<void>;
}

/** A hook and a transcript give a message different times, but the same chat and words. */
export const messageKey = (chatId: string | undefined, typed: string): string =>
  createHash('sha256')
    .update(`${chatId} ${typed.replace(/\s+/g, ' ')}`)
    .digest('base64');

/** Undefined until a message has been read. Opening it earlier would create the secret that keys the hashes. */
export async function progressIfAny(context: ExtractionContext): Promise<Progress | undefined> {
  return (await context.collection.state.list('catch-up')).length > 0 ? openProgress(context) : undefined;
}

export async function openProgress({ collection, forgotten }: ExtractionContext): Promise<Progress> {
  const records = openRecords(collection.state, 'catch-up', progressSchema);
  const stored = await records.read(KEY);
  const hash = await forgotten.keyedHash();
  const [read, proposed] = [new Set(stored?.read), new Set(stored?.proposed)];
  const hashesIn = (set: Set<string>): Hashes => ({
    has: (text) => set.has(hash(text)),
    add: (text) => set.add(hash(text)),
    delete: (text) => set.delete(hash(text)),
  });
  return {
    read: hashesIn(read),
    proposed: hashesIn(proposed),
    save: () => records.write(KEY, { read: [...read], proposed: [...proposed] }),
  };
}

/** Keeps catching up from reading a turn that a hook heard. */
export function markAsRead(context: ExtractionContext, turn: Turn): Promise<void> {
  return context.collection.write(async () => {
    const progress = await openProgress(context);
    progress.read.add(messageKey(turn.chatId, exchangeOf(turn).typed));
    await progress.save();
  });
}
