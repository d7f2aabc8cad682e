import { createReadStream } from 'node:fs';
import { pipeline, type Readable } from 'node:stream';
import zlib from 'node:zlib';

/** Leaves room for a message with a screenshot in it. What is longer is a tool's output. */
export const MAX_LINE_BYTES = 8_000_000;
const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** Node has it from 22.15. */
const { createZstdDecompress } = zlib as { createZstdDecompress?: typeof zlib.createGunzip };

export const canOpen = (file: string): boolean =>
  !file.endsWith('.zst') || createZstdDecompress !== undefined;

function open(file: string): Readable {
  const stream = createReadStream(file, { highWaterMark: CHUNK_BYTES });
  if (!file.endsWith('.zst') || !createZstdDecompress) return stream;
  // A failure of either stream reaches whoever reads the last.
  return pipeline(stream, createZstdDecompress({ chunkSize: CHUNK_BYTES }), () => undefined);
}

/** A file's lines, one at a time. One that is too long is never held, and comes as undefined. */
export async function* linesOf(file: string, signal?: AbortSignal): AsyncGenerator<Buffer | undefined> {
  let pieces: Buffer[] = [];
  let length = 0;
  const line = (): Buffer | undefined => (length > MAX_LINE_BYTES ? undefined : Buffer.concat(pieces));
  for await (const chunk of open(file) as AsyncIterable<Buffer>) {
    signal?.throwIfAborted();
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      length += end - start;
      if (length <= MAX_LINE_BYTES) pieces.push(chunk.subarray(start, end));
      start = end + 1;
      if (newline < 0) break;
      yield line();
      [pieces, length] = [[], 0];
    }
  }
  if (length > 0) yield line();
}
