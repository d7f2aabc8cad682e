import { existsSync, statSync } from 'node:fs';
import { TacitError } from '../../shared/errors.ts';
import type { MemoryHandle } from '../memory/library/types.ts';
import { openProject } from '../memory/open.ts';
import type { Engine, ProjectMemory } from '../memory/types.ts';

/** A mistyped folder would get a memory of its own, unnoticed. One that is gone may still have its memory read. */
export async function openNamedProject(folder: string, { watch = false } = {}): Promise<ProjectMemory> {
  const project = await openProject(folder, { watch });
  if (!project.exists()) requireFolder(folder);
  return project;
}

export function requireFolder(folder: string): void {
  if (existsSync(folder) && statSync(folder).isDirectory()) return;
  throw new TacitError('not-found', `${folder} is not a folder. Name the project with --project.`);
}

export async function withProject<T>(
  folder: string,
  work: (project: ProjectMemory) => Promise<T>,
): Promise<T> {
  const project = await openNamedProject(folder);
  return work(project).finally(project.close);
}

/** For commands that change memory. They go through the library's calls, so the two cannot differ. */
export async function withMemory<T>(
  folder: string,
  work: (memory: MemoryHandle, engine: Engine) => Promise<T>,
): Promise<T> {
  const { memory, engine } = await (await openNamedProject(folder)).startLibrary('user');
  return work(memory, engine).finally(memory.close);
}
