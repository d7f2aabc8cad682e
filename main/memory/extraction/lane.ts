/** Runs a pass over the queue, never two at once, and once more if it was woken meanwhile. */
export interface Lane {
  wake(): void;
  /** Wakes it later, without keeping the process alive for that. */
  wakeIn(delayMs: number): void;
  idle(): Promise<void>;
  stop(): void;
}

export function createLane(pass: () => Promise<void>, onError: (error: unknown) => void): Lane {
  let running: Promise<void> | undefined;
  let woken = false;
  let stopped = false;
  let timer: NodeJS.Timeout | undefined;

  async function run(): Promise<void> {
    do {
      woken = false;
      await pass().catch(onError);
    } while (woken && !stopped);
    running = undefined;
  }

  function wake(): void {
    if (stopped) return;
    woken = true;
    running ??= run();
  }

  return {
    wake,
    wakeIn(delayMs) {
      clearTimeout(timer);
      if (!stopped) timer = setTimeout(wake, delayMs).unref();
    },
    async idle() {
      while (running) await running;
    },
    stop() {
      stopped = true;
      clearTimeout(timer);
    },
  };
}
