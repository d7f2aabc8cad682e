import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { systemClock as clock } from '../../platform/clock.ts';
import { ensureDir } from '../../platform/files.ts';
import { locateProject, memoriesRoot, type ProjectLocation, personalDir } from '../project/location.ts';
import { recordProject } from '../project/project-record.ts';
import type { Collection } from '../store/collection.ts';
import { openFileCollection } from '../store/file-collection.ts';
import type { Collections } from '../store/scopes.ts';

export interface Stores {
  collections: Collections;
  /** Creates the project's store. Until then, nothing is added to the disk. */
  create(): Promise<void>;
}

export interface ProjectStores extends Stores {
  location: ProjectLocation;
  root: string;
}

/** The project's own store and the personal one, where the window keeps them too. */
export async function openProjectStores(
  folder: string,
  { watch }: { watch: boolean },
): Promise<ProjectStores> {
  const root = memoriesRoot(process.env, homedir());
  const location = await locateProject(resolve(folder), root);
  // Even a reader must not be handed the memories of another repository that once sat at this path.
  if (existsSync(join(location.dir, 'project.json'))) await recordProject(location);
  return {
    root,
    location,
    collections: {
      project: openFileCollection({ dir: location.memoryDir, scope: 'project', clock, watch }),
      personal: openPersonal({ watch }),
    },
    async create() {
      await recordProject(location);
      await ensureDir(location.memoryDir);
    },
  };
}

export function openPersonal({ watch }: { watch: boolean }): Collection {
  const dir = personalDir(memoriesRoot(process.env, homedir()));
  return openFileCollection({ dir, scope: 'personal', clock, watch });
}
