import { existsSync, statSync } from 'node:fs';
import { TacitError } from '../../shared/errors.ts';
import { openProject } from '../memory/open.ts';
import type { ProjectMemory } from '../memory/types.ts';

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
