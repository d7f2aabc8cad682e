import type { MemoryChange } from '../../../shared/memory.ts';

/** How a receipt in plain text names a change. One that waits is worded by its reader, who knows where to settle it. */
export const DONE_VERBS: Record<Exclude<MemoryChange['action'], 'proposed'>, string> = {
  saved: 'Saved',
  merged: 'Already remembered',
  updated: 'Updated',
  removed: 'Moved to the history',
  forgotten: 'Forgotten',
};
