import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../json-file.ts';

/** Raise it when the facts that are read from a file change. */
const VERSION = 1;
const MAX_FILE_BYTES = 512 * 1024;

const names = z.array(z.string());
const fileSchema = z.object({
  stamp: z.string(),
  hash: z.string(),
  /** Absent for a file that is generated, minified or not text. */
  facts: z
    .object({ functions: names, calls: names, imports: z.array(z.object({ from: z.string(), names })) })
    .optional(),
});
export type CachedFile = z.infer<typeof fileSchema>;

const cacheSchema = z.object({
  version: z.literal(VERSION),
  files: z.array(z.tuple([z.string(), fileSchema])),
});

export function readCache(file: string): Map<string, CachedFile> {
  return new Map(parseJson(attempt(() => readFileSync(file, 'utf8')) ?? '', cacheSchema)?.files);
}

export function encodeCache(files: [string, CachedFile][]): Uint8Array {
  return new TextEncoder().encode(JSON.stringify({ version: VERSION, files }));
}

/** The hash saves the parsing after a branch switch, and in another worktree, where only the times differ. */
export function reuse(folder: string, path: string, cached?: CachedFile): CachedFile | undefined {
  if (!cached || cached.stamp === stampOf(join(folder, path))) return cached;
  const source = readSource(folder, path);
  return source?.hash === cached.hash ? { ...cached, stamp: source.stamp } : undefined;
}

/** Undefined for a file that is gone, unreadable or too large to have been written by hand. */
export function readSource(
  folder: string,
  path: string,
): { bytes: Buffer; stamp: string; hash: string } | undefined {
  const stamp = stampOf(join(folder, path));
  const bytes = stamp && attempt(() => readFileSync(join(folder, path)));
  return stamp && bytes
    ? { bytes, stamp, hash: createHash('sha256').update(bytes).digest('base64url').slice(0, 16) }
    : undefined;
}

function stampOf(file: string): string | undefined {
  const stats = attempt(() => lstatSync(file));
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? `${stats.size} ${stats.ctimeMs}` : undefined;
}

export function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
