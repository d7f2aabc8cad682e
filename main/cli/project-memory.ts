import type { MemoryHandle } from '../memory/library/types.ts';
import type { Engine } from '../memory/types.ts';
import { openNamedProject } from './project.ts';

/** For commands that change memory. They go through the library's calls, so the two cannot differ. */
export async function withMemory<T>(
  { folder }: { folder: string },
  work: (memory: MemoryHandle, engine: Engine) => Promise<T>,
): Promise<T> {
  const { memory, engine } = await (await openNamedProject(folder)).startLibrary('user');
  return work(memory, engine).finally(memory.close);
}
