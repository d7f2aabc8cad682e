import { Worker } from 'node:worker_threads';
import type { Job } from './types.ts';

/** Nearly all that a survey allocates lives to its end, so collecting early only copies it about. */
const resourceLimits = { maxYoungGenerationSizeMb: 96 };

/** Settles only once the thread has ended. Undefined when it was stopped first. */
export function runWorker<Result>(
  script: string | URL,
  job: Job,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    // The parent's flags, such as a loader or --input-type, are not meant for a built file.
    const worker = new Worker(script, { workerData: job, execArgv: [], resourceLimits });
    const stop = (): void => void worker.terminate();
    let result: Result | undefined;
    signal?.addEventListener('abort', stop);
    worker.once('message', (message: Result) => {
      result = message;
    });
    worker.once('error', reject);
    worker.once('exit', () => {
      signal?.removeEventListener('abort', stop);
      resolve(result);
    });
  });
}
