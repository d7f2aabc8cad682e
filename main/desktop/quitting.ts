import { setTimeout } from 'node:timers/promises';
import { app } from 'electron';
import type { Desktop } from './desktop.ts';

const EXTRACTION_WAIT_MS = 5_000;
const LAST_WAIT_MS = EXTRACTION_WAIT_MS + 1_500;

/**
 * Electron awaits nothing, so the quit is held once: turns are stopped and extraction gets a moment.
 * Nothing depends on it, since pending work is on disk and Windows sends no such event at shutdown.
 */
export function holdQuit({ workspace, embedder, sync }: Desktop): void {
  app.once('will-quit', async (event) => {
    event.preventDefault();
    // Whoever starts Tacit again meanwhile must get a window, not hand over to a process that is leaving.
    app.releaseSingleInstanceLock();
    sync.stop();
    const closed = workspace.close(EXTRACTION_WAIT_MS).then(() => embedder.stop());
    await Promise.race([Promise.allSettled([closed]), setTimeout(LAST_WAIT_MS)]);
    app.exit(0);
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => app.quit());
}
