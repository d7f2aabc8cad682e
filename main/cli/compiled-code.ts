import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';

/**
 * What scripts/command-chunks.mjs compiled for a chunk, if this Node made it from this source and it is whole.
 * V8 checks little more than the source's length, and crashes on damaged code.
 */
export function compiledCodeOf(chunk: string, source: Buffer): Buffer | undefined {
  try {
    const bytes = readFileSync(`${chunk}.v8`);
    const code = bytes.subarray(0, -4);
    const origin = crc32(source, crc32(`${process.version} ${process.platform} ${process.arch}`));
    return bytes.readUInt32LE(code.length) === crc32(code, origin) ? code : undefined;
  } catch {
    return undefined;
  }
}
