import { basename, dirname } from 'node:path';

const ownName = (folder: string): string => basename(folder) || folder;

/** The last `depth` folders above this one. */
function parentsOf(folder: string, depth: number): string {
  return dirname(folder).split(/[\\/]/).slice(-depth).join('/') || '/';
}

/** A folder's name, with as many of its parents as tell it from its namesakes among `all`: "api (billing)". */
export function projectName(folder: string, all: readonly string[]): string {
  const name = ownName(folder);
  const namesakes = all.filter((other) => other !== folder && ownName(other) === name);
  if (namesakes.length === 0) return name;
  const isShared = (depth: number): boolean =>
    namesakes.some((other) => parentsOf(other, depth) === parentsOf(folder, depth));
  let depth = 1;
  while (depth < folder.length && isShared(depth)) depth++;
  return `${name} (${parentsOf(folder, depth)})`;
}
