import { createReadStream } from 'node:fs';
import { open } from 'node:fs/promises';
import { pipeline } from 'node:stream';
import zlib from 'node:zlib';

/** Leaves room for a message with a screenshot in it. What is longer is a tool's output. */
export const MAX_LINE_BYTES = 8_000_000;
const CHUNK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** Node has it from 22.15. */
const { createZstdDecompress } = zlib as { createZstdDecompress?: typeof zlib.createGunzip };

/** Each is valid until the next is asked for. Fresh buffers would pile up faster than they are collected. */
async function* chunksOf(file: string): AsyncGenerator<Buffer> {
  if (file.endsWith('.zst')) {
    if (!createZstdDecompress) throw new Error('only the app, or Node 22.15 and later, can read it');
    // A failure of either stream reaches whoever reads the last.
    return yield* pipeline(createReadStream(file), createZstdDecompress(), () => undefined);
  }
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const handle = await open(file);
  try {
    for (let read = await handle.read(buffer); read.bytesRead > 0; read = await handle.read(buffer))
      yield buffer.subarray(0, read.bytesRead);
  } finally {
    await handle.close();
  }
}

/** A file's lines, each valid until the next is asked for. One that is too long comes as undefined. */
export async function* linesOf(file: string, signal?: AbortSignal): AsyncGenerator<Buffer | undefined> {
  let held = Buffer.allocUnsafe(CHUNK_BYTES);
  let length = 0;
  const line = (): Buffer | undefined => (length > MAX_LINE_BYTES ? undefined : held.subarray(0, length));
  for await (const chunk of chunksOf(file)) {
    signal?.throwIfAborted();
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const end = newline < 0 ? chunk.length : newline;
      if (length + end - start > held.length && held.length < MAX_LINE_BYTES)
        held = Buffer.concat([held], held.length * 2);
      if (length < held.length) chunk.copy(held, length, start, end);
      length += end - start;
      start = end + 1;
      if (newline < 0) break;
      yield line();
      length = 0;
    }
  }
  if (length > 0) yield line();
}
