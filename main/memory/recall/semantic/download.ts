import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, open, readdir, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, TacitError } from '../../../../shared/errors.ts';
import type { HubFile, HubModel } from './hub-model.ts';

interface DownloadOptions {
  cacheDir: string;
  endpoint: string;
  fetch: typeof fetch;
  signal: AbortSignal;
  onProgress(receivedBytes: number): void;
}

const SILENCE_MS = 60_000;
const ABANDONED_MS = 3_600_000;

/** Resolves to the model's folder. Only what is missing or damaged there is fetched, so it works offline. */
export async function downloadModel(model: HubModel, options: DownloadOptions): Promise<string> {
  const folder = join(options.cacheDir, ...model.repository.split('/'));
  const base = `${options.endpoint.replace(/\/+$/, '')}/${model.repository}/resolve/${model.revision}`;
  let done = 0;
  for (const file of model.files) {
    const target = join(folder, file.path);
    if (!(await isIntact(target, file))) {
      const onProgress = (received: number): void => options.onProgress(done + received);
      await downloadFile(`${base}/${file.path}`, target, file, { ...options, onProgress }).catch((cause) => {
        const reason = messageOf(cause?.cause ?? cause) || messageOf(cause);
        const message = `Could not download ${model.repository} to ${folder}: ${reason}. Try again, or choose a folder that holds a model.`;
        throw new TacitError('download', message, { cause });
      });
    }
    done += file.bytes;
  }
  return folder;
}

async function isIntact(path: string, { sha256 }: HubFile): Promise<boolean> {
  const hash = createHash('sha256');
  try {
    for await (const chunk of createReadStream(path)) hash.update(chunk);
  } catch {
    return false;
  }
  return hash.digest('hex') === sha256;
}

/** The file takes its name only once it is whole, so neither a crash nor a second process leaves half of one. */
async function downloadFile(
  url: string,
  target: string,
  file: HubFile,
  options: DownloadOptions,
): Promise<void> {
  options.onProgress(0);
  await mkdir(dirname(target), { recursive: true, mode: 0o700 });
  await removeAbandoned(dirname(target));
  const partial = `${target}.${randomUUID()}.part`;
  const handle = await open(partial, 'wx', 0o600);
  try {
    let received = 0;
    for await (const chunk of chunksOf(url, options)) {
      received += chunk.length;
      if (received > file.bytes) throw new Error(`${file.path} is larger than it should be`);
      await handle.appendFile(chunk);
      options.onProgress(received);
    }
    await handle.close();
    if (!(await isIntact(partial, file))) throw new Error(`${file.path} arrived damaged`);
    await rename(partial, target);
  } finally {
    await handle.close();
    await rm(partial, { force: true });
  }
}

async function* chunksOf(url: string, { fetch, signal }: DownloadOptions): AsyncGenerator<Uint8Array> {
  const request = new AbortController();
  const silence = setTimeout(() => request.abort(new Error('the server stopped answering')), SILENCE_MS);
  try {
    const response = await fetch(url, { signal: AbortSignal.any([signal, request.signal]) });
    if (!response.ok || !response.body) throw new Error(`${new URL(url).host} answered ${response.status}`);
    for await (const chunk of response.body) {
      silence.refresh();
      yield chunk;
    }
  } finally {
    clearTimeout(silence);
    request.abort();
  }
}

async function removeAbandoned(dir: string): Promise<void> {
  for (const name of await readdir(dir)) {
    const stats = name.endsWith('.part') ? await stat(join(dir, name)).catch(() => undefined) : undefined;
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_MS) await rm(join(dir, name), { force: true });
  }
}
