import { decodeText } from '../../platform/text.ts';
import { type CachedFile, readSource } from './cache.ts';
import { createFactReader } from './facts.ts';
import type { Job } from './types.ts';

const GENERATED_NAME = /[._-](min|bundle|pb|pb2|pb2_grpc|gen|generated|d)\.\w+$|(^|\/)zz_[^/]*$/;
const GENERATED_HEADER =
  /^\s*(\/\/|\/?\*|#|""").*(@generated|\b(code|auto|automatically|file (is|was))[- ]?generated\b|\bdo not edit\b)/im;
const HEADER_LENGTH = 1_500;
const MINIFIED_LINE_LENGTH = 200;

/** Parses paths until none is left. Threads share the cursor, so a slow file holds up only its own. */
export async function parseShare({
  folder,
  paths,
  cursor,
}: Extract<Job, { kind: 'parse' }>): Promise<[string, CachedFile][]> {
  const readFacts = createFactReader();
  const files: [string, CachedFile][] = [];
  for (;;) {
    const path = paths[Atomics.add(cursor, 0, 1)];
    if (path === undefined) return files;
    const source = readSource(folder, path);
    if (!source) continue;
    const text = decodeText(source.bytes)?.text.replace(/\r(?!\n)/g, '\n');
    const facts = text && isHandWritten(path, text) ? await readFacts(path, text) : undefined;
    files.push([path, { stamp: source.stamp, hash: source.hash, facts }]);
  }
}

function isHandWritten(path: string, text: string): boolean {
  const isMinified = text.length > 1_000 && text.length / text.split('\n').length > MINIFIED_LINE_LENGTH;
  return !isMinified && !GENERATED_NAME.test(path) && !GENERATED_HEADER.test(text.slice(0, HEADER_LENGTH));
}
