import { createHash } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../platform/attempt.ts';
import type { FileFacts } from './types.ts';

/** Raise it when the facts that are read from a file change. */
const VERSION = 1;
const MAX_FILE_BYTES = 512 * 1024;

export interface CachedFile {
  stamp: string;
  hash: string;
  /** Absent for a file that is generated, minified or not text. */
  facts?: FileFacts;
}

/** A checksum shows that the cache is undamaged, in a fraction of the time that a schema would take. */
export function readCache(file: string): Map<string, CachedFile> {
  const bytes = attempt(() => readFileSync(file)) ?? Buffer.alloc(0);
  const body = bytes.subarray(bytes.indexOf('\n') + 1);
  const isIntact = bytes.toString('utf8', 0, bytes.length - body.length) === headerOf(body);
  return new Map(isIntact ? JSON.parse(body.toString()) : []);
}

export function encodeCache(files: [string, CachedFile][]): Uint8Array {
  const body = Buffer.from(JSON.stringify(files));
  return Buffer.concat([Buffer.from(headerOf(body)), body]);
}

function headerOf(body: Buffer): string {
  return `${VERSION} ${hashOf(body)}\n`;
}

function hashOf(bytes: Buffer): string {
  return createHash('sha256').update(bytes).digest('base64url').slice(0, 16);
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
  return stamp && bytes ? { bytes, stamp, hash: hashOf(bytes) } : undefined;
}

function stampOf(file: string): string | undefined {
  const stats = attempt(() => lstatSync(file));
  return stats?.isFile() && stats.size <= MAX_FILE_BYTES ? `${stats.size} ${stats.ctimeMs}` : undefined;
}
