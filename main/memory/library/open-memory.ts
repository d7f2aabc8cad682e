import { resolve } from 'node:path';
import { check, expected } from './arguments.ts';
import { openChosenStores } from './chosen-stores.ts';
import { createHandle } from './handle.ts';
import { startEmbedder } from './start-embedder.ts';
import type { MemoryHandle, OpenOptions } from './types.ts';

/** Opens the memory of the project in `folder`, the same that the window and the command use. */
export async function openMemory(folder: string, options: OpenOptions = {}): Promise<MemoryHandle> {
  check('openMemory: folder', expected.text, folder);
  check('openMemory: options', expected.openOptions, options);
  const stores = await openChosenStores(folder, options);
  await stores.create();
  const embedder = options.semantic ? await startEmbedder(options.onSemanticStatus) : undefined;
  const { memory, engine } = createHandle({
    folder: resolve(folder),
    stores,
    source: 'user',
    options,
    embedder,
  });
  try {
    await engine.refresh();
  } catch (error) {
    await memory.close();
    throw error;
  }
  engine.extraction.resume();
  return memory;
}
