// The files that a chat refers to. A model wrote their paths, so each is checked whenever it is used.
import { resolve } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import { contains, followLinks, locate, type Place } from '../../agent/paths.ts';
import { readTextFile, statIfPresent, withUnixLines } from '../../agent/text-file.ts';

/** Undefined unless the path, with every link followed, is a regular file of the project. */
export async function findProjectFile(folder: string, path: string): Promise<Place | undefined> {
  try {
    // By name first, since merely looking at a network path makes Windows sign in to its server.
    const roots = [folder, await followLinks(folder)];
    if (!roots.some((root) => contains(root, resolve(folder, path)))) return undefined;
    const place = await locate(folder, path);
    return !place.warning && (await statIfPresent(place.real))?.isFile() ? place : undefined;
  } catch {
    // Text that only looks like a path can be too long for one, or hold a character that none may.
    return undefined;
  }
}

export async function requireProjectFile(folder: string, path: string): Promise<Place> {
  const place = await findProjectFile(folder, path);
  if (place) return place;
  throw new TacitError(
    'not-found',
    `${path} is not a file of this project. It may have been moved or deleted.`,
  );
}

export async function readProjectFile(folder: string, path: string): Promise<string> {
  const file = await readTextFile(await requireProjectFile(folder, path));
  return withUnixLines(file?.text ?? '');
}
