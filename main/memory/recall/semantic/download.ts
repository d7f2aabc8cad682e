import { subtle } from 'node:crypto';
import { join } from 'node:path';
import { messageOf, TacitError } from '../../../../shared/errors.ts';
import { readIfPresent, writeAtomic } from '../../../platform/files.ts';
import type { HubFile, HubModel } from './hub-model.ts';

interface DownloadOptions {
  cacheDir: string;
  endpoint: string;
  fetch: typeof fetch;
  signal: AbortSignal;
  onProgress(receivedBytes: number): void;
}

const SILENCE_MS = 60_000;

/** Resolves to the model's folder. Only what is missing or damaged there is fetched, so it works offline. */
export async function downloadModel(model: HubModel, options: DownloadOptions): Promise<string> {
  const folder = join(options.cacheDir, ...model.repository.split('/'));
  const base = `${options.endpoint.replace(/\/+$/, '')}/${model.repository}/resolve/${model.revision}`;
  let done = 0;
  const onProgress = (received: number): void => options.onProgress(done + received);
  try {
    for (const file of model.files) {
      const target = join(folder, file.path);
      if (!(await isIntact(await readIfPresent(target).catch(() => undefined), file)))
        await writeAtomic(target, await fetchFile(`${base}/${file.path}`, file, { ...options, onProgress }));
      done += file.bytes;
    }
  } catch (cause) {
    // `fetch` says only "fetch failed", and keeps the reason in the error's cause.
    const reason = messageOf((cause as Error).cause ?? cause) || messageOf(cause);
    const message = `Could not download ${model.repository} to ${folder}: ${reason}. Try again, or choose a folder that holds a model.`;
    throw new TacitError('download', message, { cause });
  }
  return folder;
}

async function isIntact(bytes: Buffer | undefined, { sha256 }: HubFile): Promise<boolean> {
  return bytes !== undefined && Buffer.from(await subtle.digest('SHA-256', bytes)).toString('hex') === sha256;
}

/** A model is small enough to be held whole, so nothing is written until all of a file has been checked. */
async function fetchFile(url: string, file: HubFile, options: DownloadOptions): Promise<Buffer> {
  const { fetch, signal, onProgress } = options;
  const request = new AbortController();
  const silence = setTimeout(() => request.abort(new Error('the server stopped answering')), SILENCE_MS);
  const bytes = Buffer.alloc(file.bytes);
  let received = 0;
  try {
    onProgress(0);
    const response = await fetch(url, { signal: AbortSignal.any([signal, request.signal]) });
    if (!response.ok || !response.body) throw new Error(`${new URL(url).host} answered ${response.status}`);
    for await (const chunk of response.body) {
      silence.refresh();
      if (received + chunk.length > file.bytes) throw new Error(`${file.path} is larger than it should be`);
      bytes.set(chunk, received);
      received += chunk.length;
      onProgress(received);
    }
  } finally {
    clearTimeout(silence);
    request.abort();
  }
  if (!(await isIntact(bytes, file))) throw new Error(`${file.path} arrived damaged`);
  return bytes;
}
