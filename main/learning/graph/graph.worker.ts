import { availableParallelism } from 'node:os';
import { parentPort, workerData } from 'node:worker_threads';
import { isTestCode, languageOf } from '../source/language.ts';
import { type CachedFile, encodeCache, readCache, reuse } from './cache.ts';
import { parseShare } from './parse-share.ts';
import { createResolver } from './resolver.ts';
import { runWorker } from './run-worker.ts';
import { findSharedCode } from './shared-code.ts';
import type { Job, Survey } from './types.ts';

const MAX_FILES = 20_000;
const MAX_THREADS = 4;
/** Below this, starting a thread and its grammars costs more than it saves. */
const FILES_PER_THREAD = 400;

const job: Job = workerData;
parentPort?.postMessage(job.kind === 'parse' ? await parseShare(job) : await surveyFiles(job));

async function surveyFiles({
  folder,
  cacheFile,
  listing,
}: Extract<Job, { kind: 'survey' }>): Promise<Survey> {
  const listed = listing.split('\0').slice(0, -1).sort();
  const paths = listed.filter((path) => languageOf(path) && !isTestCode(path)).slice(0, MAX_FILES);
  const cache = readCache(cacheFile);
  const reused = new Map(paths.map((path) => [path, reuse(folder, path, cache.get(path))]));
  const parsed = new Map(
    await parseAll(
      folder,
      paths.filter((path) => !reused.get(path)),
    ),
  );

  const files = paths.flatMap((path): [string, CachedFile][] => {
    const file = reused.get(path) ?? parsed.get(path);
    return file ? [[path, file]] : [];
  });
  const facts = new Map(files.flatMap(([path, file]) => (file.facts ? [[path, file.facts] as const] : [])));
  const isSame = files.length === cache.size && files.every(([path, file]) => cache.get(path) === file);
  return {
    sharedCode: findSharedCode(facts, createResolver(folder, listed)),
    cache: isSame ? undefined : encodeCache(files),
  };
}

async function parseAll(folder: string, paths: string[]): Promise<[string, CachedFile][]> {
  const share = { kind: 'parse', folder, paths, cursor: new Int32Array(new SharedArrayBuffer(4)) } as const;
  const threads = Math.min(MAX_THREADS, availableParallelism(), Math.ceil(paths.length / FILES_PER_THREAD));
  const others = Array.from({ length: threads - 1 }, () =>
    runWorker<[string, CachedFile][]>(new URL(import.meta.url), share),
  );
  return (await Promise.all([parseShare(share), ...others])).flatMap((files) => files ?? []);
}
