import { createHandle } from '../memory/library/handle.ts';
import type { MemoryHandle } from '../memory/library/types.ts';
import type { Embedder } from '../memory/recall/types.ts';
import type { Engine } from '../memory/types.ts';
import { openProject } from './project.ts';

export async function withMemory<T>(
  { folder, embedder }: { folder: string; embedder?: Embedder },
  work: (memory: MemoryHandle, engine: Engine) => Promise<T>,
): Promise<T> {
  const { memory, engine } = createHandle({
    folder,
    stores: await openProject(folder),
    source: 'user',
    embedder,
  });
  try {
    return await work(memory, engine);
  } finally {
    await memory.close();
  }
}
