import { homedir } from 'node:os';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { messageOf, TacitError } from '../../../../shared/errors.ts';
import type { SemanticStatus } from '../../../../shared/memory.ts';
import type { Embedder } from '../types.ts';
import { DEFAULT_MODEL, type HubModel, sizeOf } from './hub-model.ts';
import type { ModelWorker } from './model-worker.ts';

export interface EmbedderOptions {
  cacheDir: string;
  fetch?: typeof fetch;
  /** A mirror of Hugging Face. By default `HF_ENDPOINT`, as for its own clients. */
  endpoint?: string;
  model?: HubModel;
}

/** One start, from the download to the end of its worker. */
interface Attempt {
  folder: string | undefined;
  abort: AbortController;
  worker?: ModelWorker;
  done?: Promise<void>;
}

const PROGRESS_STEPS = 100;

/** In the system's cache directory: a model can always be fetched again, and belongs in no backup. */
export function modelCacheDir(env: NodeJS.ProcessEnv, home: string): string {
  const xdg = env.XDG_CACHE_HOME;
  if (xdg && isAbsolute(xdg)) return join(xdg, 'tacit', 'models');
  if (process.platform === 'darwin') return join(home, 'Library', 'Caches', 'tacit', 'models');
  if (process.platform === 'win32')
    return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'tacit', 'models');
  return join(home, '.cache', 'tacit', 'models');
}

/** The embedder of this user and machine. It loads no model until it is started. */
export function openEmbedder(
  env: NodeJS.ProcessEnv,
  home: string,
  fetch?: EmbedderOptions['fetch'],
): Embedder {
  return createEmbedder({ cacheDir: modelCacheDir(env, home), fetch });
}

/** For the library and the command. A failure is reported and not thrown, so that memory works offline, by keyword. */
export async function startEmbedder(
  onStatus: (status: SemanticStatus) => void = warnOfFailure,
): Promise<Embedder> {
  const embedder = openEmbedder(process.env, homedir());
  embedder.onStatus(onStatus);
  await embedder.start({});
  return embedder;
}

function warnOfFailure(status: SemanticStatus): void {
  if (status.state === 'failed') process.emitWarning(`Tacit recalls by keyword only. ${status.reason}`);
}

export function createEmbedder(options: EmbedderOptions): Embedder {
  const { cacheDir, fetch = globalThis.fetch, model = DEFAULT_MODEL } = options;
  const endpoint = options.endpoint || process.env.HF_ENDPOINT || 'https://huggingface.co';
  const totalBytes = sizeOf(model);
  const off: SemanticStatus = { state: 'off', downloadBytes: totalBytes };
  const listeners = new Set<(status: SemanticStatus) => void>();
  let status: SemanticStatus = off;
  let current: Attempt | undefined;

  function announce(next: SemanticStatus): void {
    status = next;
    for (const listener of listeners) listener(next);
  }

  async function end(next: SemanticStatus): Promise<void> {
    const ending = current;
    current = undefined;
    ending?.abort.abort();
    if (status !== next) announce(next);
    await ending?.worker?.stop();
  }

  async function download(signal: AbortSignal): Promise<string> {
    const { downloadModel } = await import('./download.ts');
    let shown = -1;
    const onProgress = (receivedBytes: number): void => {
      const step = Math.floor((PROGRESS_STEPS * receivedBytes) / totalBytes);
      if (step !== shown && !signal.aborted) announce({ state: 'downloading', receivedBytes, totalBytes });
      shown = step;
    };
    return downloadModel(model, { cacheDir, endpoint, fetch, signal, onProgress });
  }

  async function load(attempt: Attempt): Promise<void> {
    const fail = (reason: string): void => {
      if (current === attempt)
        void end({ state: 'failed', reason: `${reason} Recall by keyword carries on.` });
    };
    try {
      const folder = attempt.folder ? resolve(attempt.folder) : await download(attempt.abort.signal);
      // Imported here, as the download is, so that commands which search by keyword start without them.
      const { ModelWorker } = await import('./model-worker.ts');
      if (current !== attempt) return;
      attempt.worker = new ModelWorker(folder, ({ message }) => {
        const wayOut = attempt.folder ? 'Choose a folder with an ONNX sentence model.' : 'Try again.';
        fail(`Could not run the embedding model in ${folder}: ${message.replace(/\.$/, '')}. ${wayOut}`);
      });
      await attempt.worker.embed({ text: 'A first text shows that the model runs.', purpose: 'query' });
      if (current === attempt) announce({ state: 'ready', model: basename(folder) });
    } catch (error) {
      fail(messageOf(error));
    }
  }

  return {
    status: () => status,

    onStatus(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },

    async start({ folder }) {
      if (!current || current.folder !== folder) {
        void end(off);
        current = { folder, abort: new AbortController() };
        current.done = load(current);
      }
      await current?.done;
    },

    async stop() {
      const loading = current?.done;
      await Promise.all([end(off), loading]);
    },

    async embed(texts, purpose = 'memory') {
      const worker = status.state === 'ready' ? current?.worker : undefined;
      if (!worker)
        throw new TacitError('model', 'The embedding model is not running. Turn on recall by meaning.');
      return Promise.all(texts.map((text) => worker.embed({ text, purpose })));
    },
  };
}
