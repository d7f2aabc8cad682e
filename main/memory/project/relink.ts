import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import type { Clock } from '../../platform/clock.ts';
import { storageError } from '../../platform/files.ts';
import { fingerprintOf, isSame, isSameProject } from '../../platform/fingerprint.ts';
import { realPath } from '../../platform/git.ts';
import { withLock } from '../../platform/lock.ts';
import { statIfPresent } from '../store/files/disk.ts';
import { MemoryDirectory } from '../store/files/memory-directory.ts';
import type { Relinked, RelinkOffer } from '../types.ts';
import { locateProject, locationAt, locationOf, type ProjectLocation } from './location.ts';
import { mergeProjects } from './merge-projects.ts';
import { isSetAside, lockOf, type ProjectRecord, readRecord, recordProject } from './project-record.ts';

type RecordedProject = ProjectRecord & { dir: string };

/** Directories that hold this project's memory under a path where the project no longer is. */
export async function findRelinks(folder: string, root: string): Promise<RelinkOffer[]> {
  const here = await locateProject(folder, root);
  const leftBehind: RecordedProject[] = [];
  for (const project of await recordedProjects(root)) {
    if (project.dir !== here.dir && (await movedAway(project, here.folder))) leftBehind.push(project);
  }
  const fingerprint = leftBehind.length > 0 ? await fingerprintOf(here.folder) : undefined;
  const found: RelinkOffer[] = [];
  for (const { dir, folder: oldFolder, fingerprint: earlier } of leftBehind) {
    if (!fingerprint || !(await isSame(earlier, fingerprint, here.folder))) continue;
    const { memoryDir, learningDir } = locationAt(dir, oldFolder);
    if (statIfPresent(memoryDir) || existsSync(learningDir))
      found.push({ oldFolder, dir, memories: await count(memoryDir) });
  }
  return found;
}

/** Moves the old folder's memory and learning to this one, merging with what it has. */
export async function relink(options: {
  oldFolder: string;
  folder: string;
  root: string;
  clock: Clock;
}): Promise<Relinked> {
  const { folder, root, clock } = options;
  if (!existsSync(folder))
    throw new TacitError('not-found', `There is no folder ${folder} to link the memory to.`);
  const target = await locateProject(folder, root);
  await recordProject(target);
  return withLock(lockOf(target.dir), async () => {
    const source = await sourceOf(resolve(options.oldFolder), target, root);
    const moved = await count(source.memoryDir);
    await mergeProjects(source, target, clock).catch((error) =>
      Promise.reject(storageError(target.dir, error)),
    );
    return { from: source.dir, to: target.dir, moved };
  });
}

async function sourceOf(oldFolder: string, target: ProjectLocation, root: string): Promise<ProjectLocation> {
  const paths = [oldFolder, realPath(oldFolder)];
  const recorded = (await recordedProjects(root)).filter(
    ({ dir, folder }) => dir !== target.dir && paths.includes(folder),
  );
  // Several projects may have lived at that path, and the one that is this project goes first.
  for (const { dir, fingerprint } of recorded) {
    if (await isSameProject(fingerprint, target.folder)) return locationAt(dir, oldFolder);
  }
  const dirs = [
    ...paths.map((path) => locationOf(path, root).dir),
    ...recorded.map(({ dir }) => dir).reverse(),
  ];
  const dir = dirs.find((candidate) => candidate !== target.dir && existsSync(candidate));
  if (dir) return locationAt(dir, oldFolder);
  if (dirs.includes(target.dir)) {
    throw new TacitError(
      'invalid-argument',
      `${oldFolder} is this project already. Give the path that it had before.`,
    );
  }
  throw new TacitError(
    'not-found',
    `No memory is stored for ${oldFolder}. Give the full path that the project had.`,
  );
}

/** A second clone is not offered the memory of an original that is still in its place. */
async function movedAway({ dir, folder, fingerprint }: RecordedProject, newFolder: string): Promise<boolean> {
  if (isSetAside(dir) || !existsSync(folder) || realPath(folder) === realPath(newFolder)) return true;
  return !(await isSameProject(fingerprint, folder));
}

async function recordedProjects(root: string): Promise<RecordedProject[]> {
  const projects: RecordedProject[] = [];
  const parent = join(root, 'projects');
  for (const name of existsSync(parent) ? (await readdir(parent)).sort() : []) {
    const record = await readRecord(join(parent, name));
    if (record) projects.push({ ...record, dir: join(parent, name) });
  }
  return projects;
}

async function count(memoryDir: string): Promise<number> {
  const directory = new MemoryDirectory(memoryDir, 'project');
  await directory.load('all');
  return directory.table.size;
}
