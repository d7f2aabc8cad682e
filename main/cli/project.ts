import { existsSync, statSync } from 'node:fs';
import { TacitError } from '../../shared/errors.ts';
import { openProjectStores, type ProjectStores } from '../memory/library/stores.ts';

/** A mistyped folder would get a memory of its own, unnoticed. One that is gone may still have its memory read. */
export async function openProject(folder: string, { watch = false } = {}): Promise<ProjectStores> {
  const stores = await openProjectStores(folder, { watch });
  if (!existsSync(stores.location.dir)) requireFolder(folder);
  return stores;
}

export function requireFolder(folder: string): void {
  if (existsSync(folder) && statSync(folder).isDirectory()) return;
  throw new TacitError('not-found', `${folder} is not a folder. Name the project with --project.`);
}

/** For commands that work on the files, without the engine. */
export async function withStores<T>(folder: string, work: (stores: ProjectStores) => Promise<T>): Promise<T> {
  const stores = await openProject(folder);
  const both = Object.values(stores.collections);
  try {
    await Promise.all(both.map((collection) => collection.refresh()));
    return await work(stores);
  } finally {
    await Promise.all(both.map((collection) => collection.close()));
  }
}
