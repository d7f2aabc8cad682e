import type { StateFiles } from '../store/collection.ts';

/**
 * A job belongs to the process that queued it for as long as that runs, so that its receipt reaches the
 * chat that it came from. A claim ends with its process, and then any other may take the job over.
 */
export interface Ownership {
  take(key: string): Promise<boolean>;
  release(key: string): Promise<void>;
  keys(): string[];
}

export function createOwnership(state: StateFiles): Ownership {
  const releases = new Map<string, () => Promise<void>>();
  return {
    async take(key) {
      const release = releases.get(key) ?? (await state.claim(`job-${key}`));
      if (release) releases.set(key, release);
      return release !== undefined;
    },
    async release(key) {
      const release = releases.get(key);
      releases.delete(key);
      await release?.();
    },
    keys: () => [...releases.keys()],
  };
}
