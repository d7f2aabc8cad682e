import { TacitError } from '../../../shared/errors.ts';

/** The calls that a handle has accepted, so that closing it cuts none of them off. */
interface Calls {
  requireOpen(): void;
  track<Args extends unknown[], T>(call: (...args: Args) => Promise<T>): (...args: Args) => Promise<T>;
  /** Refuses new calls, and resolves when the running ones have ended. */
  end(): Promise<void>;
}

export function trackCalls(): Calls {
  const running = new Set<Promise<unknown>>();
  let ended = false;

  function requireOpen(): void {
    if (ended) throw new TacitError('closed', 'This memory is closed. Call openMemory again to use it.');
  }

  return {
    requireOpen,
    track(call) {
      return async (...args) => {
        requireOpen();
        const result = call(...args);
        running.add(result);
        return result.finally(() => running.delete(result));
      };
    },
    async end() {
      ended = true;
      await Promise.allSettled(running);
    },
  };
}
