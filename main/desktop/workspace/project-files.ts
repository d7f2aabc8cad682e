// The files that a chat refers to. A model wrote their paths, so each is checked whenever it is used.
import { posix, resolve } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import { groupBy } from '../../../shared/group-by.ts';
import { contains, followLinks, locate, type Place } from '../../agent/paths.ts';
import { listFiles } from '../../agent/ripgrep.ts';
import { readTextFile, statIfPresent, withUnixLines } from '../../agent/text-file.ts';

/** A reply's references are looked up together, so they share one listing. */
const LISTING_KEPT_MS = 2_000;

const listings = new Map<string, Promise<Map<string, string[]>>>();

/** The path of the file that a reference names: from the project's folder, or else the only one that ends so. */
export async function resolveReference(folder: string, path: string): Promise<string | undefined> {
  const exact = await findProjectFile(folder, path);
  if (exact) return exact.shown;
  const named = (await filesByName(folder)).get(posix.basename(path)) ?? [];
  const [only, another] = named.filter((file) => file.endsWith(`/${path}`));
  return another ? undefined : only;
}

function filesByName(folder: string): Promise<Map<string, string[]>> {
  const listing =
    listings.get(folder) ??
    listFiles(folder)
      .catch((): string[] => [])
      .then((files) => {
        setTimeout(() => listings.delete(folder), LISTING_KEPT_MS).unref();
        return groupBy(files, (file) => posix.basename(file));
      });
  listings.set(folder, listing);
  return listing;
}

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
