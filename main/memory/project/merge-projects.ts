// Every step can be run again after a crash. Nothing is ever moved out of a folder that a link leads to:
// it may be synced, and other machines or projects may be using it.
import { existsSync, readdirSync, rmdirSync, rmSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { Clock } from '../../platform/clock.ts';
import { requireLinkTarget, syncPath } from '../../platform/files.ts';
import { realPath } from '../../platform/git.ts';
import { statIfPresent } from '../store/files/disk.ts';
import { joinLedgers } from '../sync/local/ledger.ts';
import { ledgerFile } from '../sync/places.ts';
import { locationAt, type ProjectLocation } from './location.ts';
import { mergeMemories } from './merge-memories.ts';
import { copyTree, moveTree } from './move-tree.ts';
import { RECORD_FILE } from './project-record.ts';

/** Where a linked folder is copied to, so that the copy can be merged in its place. */
const COPY = '.relink-copy';

const isLink = (path: string): boolean => statIfPresent(path)?.isSymbolicLink() ?? false;

/** Moves all of one project directory into another, and removes the first. */
export async function mergeProjects(from: ProjectLocation, to: ProjectLocation, clock: Clock): Promise<void> {
  requireLinkTarget(from.memoryDir);
  requireLinkTarget(to.memoryDir);
  if (isLink(from.dir)) {
    if (realPath(from.dir) !== realPath(to.dir)) {
      const copy = locationAt(join(to.dir, COPY), from.folder);
      copyTree(realPath(from.dir), copy.dir);
      await mergeProjects(copy, to, clock);
    }
    return unlinkSync(from.dir);
  }
  if (existsSync(from.memoryDir) && existsSync(to.memoryDir)) await joinMemoryDirs(from, to, clock);
  await joinLedgers(ledgerFile(from.memoryDir), ledgerFile(to.memoryDir));
  // The record goes last, so that an interrupted relink is offered again.
  for (const name of readdirSync(from.dir).filter((name) => name !== RECORD_FILE)) {
    await moveTree(join(from.dir, name), join(to.dir, name));
  }
  await syncPath(to.dir);
  rmSync(join(from.dir, RECORD_FILE), { force: true });
  rmdirSync(from.dir);
}

/** Leaves only one of the two memory directories, which then holds the facts of both. */
async function joinMemoryDirs(
  { dir, memoryDir: old }: ProjectLocation,
  { memoryDir: current }: ProjectLocation,
  clock: Clock,
): Promise<void> {
  async function emptyInto(from: string, to: string): Promise<void> {
    await mergeMemories(from, to, clock);
    await moveTree(from, to);
  }

  if (realPath(old) === realPath(current)) return unlinkSync(isLink(old) ? old : current);
  if (!isLink(old)) return emptyInto(old, current);
  // The project keeps its linked folder: the new facts go there, and the link then takes their place.
  if (!isLink(current)) return emptyInto(current, old);
  copyTree(realPath(old), join(dir, COPY));
  await emptyInto(join(dir, COPY), current);
  unlinkSync(old);
}
