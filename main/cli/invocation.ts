export const EXIT = { success: 0, failure: 1, usage: 2 } as const;

/** What every command is given. */
export interface Invocation {
  /** Absolute. */
  folder: string;
  json: boolean;
}

/** The command line was wrong, as opposed to the work having failed. */
export class UsageError extends Error {}
