import { Worker } from 'node:worker_threads';
import { distPath } from '../../../platform/dist-path.ts';
import type { EmbeddingPurpose } from '../types.ts';

export interface WorkerSetup {
  folder: string;
  wasmFile: string;
}

export interface WorkerRequest {
  text: string;
  purpose: EmbeddingPurpose;
}

export type WorkerReply = { vector: Float32Array } | { error: string };

interface Job {
  request: WorkerRequest;
  resolve(vector: Float32Array): void;
  reject(error: Error): void;
}

/** The thread that runs the model. It gets one text at a time, so a query waits for one memory at most. */
export class ModelWorker {
  readonly #thread: Worker;
  readonly #waiting: Record<EmbeddingPurpose, Job[]> = { query: [], memory: [] };
  #running: Job | undefined;
  #ended: Error | undefined;

  constructor(folder: string, onCrash: (error: Error) => void) {
    const workerData: WorkerSetup = { folder, wasmFile: distPath('wasm', 'onnxruntime.wasm') };
    // The host's own flags, such as --input-type or a loader, are not for this script.
    this.#thread = new Worker(distPath('workers', 'embedding.js'), { workerData, execArgv: [] });
    const crash = (error: Error): void => {
      if (this.#end(error)) onCrash(error);
    };
    this.#thread.on('error', crash);
    this.#thread.on('exit', () => crash(new Error('its thread stopped')));
    this.#thread.on('message', (reply: WorkerReply) => {
      if ('error' in reply) return crash(new Error(reply.error));
      this.#running?.resolve(reply.vector);
      this.#runNext();
    });
  }

  embed(request: WorkerRequest): Promise<Float32Array> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      this.#waiting[request.purpose].push({ request, resolve, reject });
      if (!this.#running) this.#runNext();
    });
  }

  async stop(): Promise<void> {
    this.#end(new Error('the model was stopped'));
    this.#thread.ref();
    await this.#thread.terminate();
  }

  #runNext(): void {
    if (this.#ended) return;
    this.#running = this.#waiting.query.shift() ?? this.#waiting.memory.shift();
    if (this.#running) {
      this.#thread.ref();
      this.#thread.postMessage(this.#running.request);
    } else {
      this.#thread.unref();
    }
  }

  /** False if it had already ended. */
  #end(reason: Error): boolean {
    if (this.#ended) return false;
    this.#ended = reason;
    for (const job of [this.#running, ...this.#waiting.query, ...this.#waiting.memory]) job?.reject(reason);
    return true;
  }
}
