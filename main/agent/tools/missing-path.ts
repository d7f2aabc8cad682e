import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, dirname, join, relative, sep } from 'node:path';
import { TacitError } from '../../../shared/errors.ts';
import type { Place } from '../paths.ts';

/** The error for a path that is not there. It offers one that looks the same, as a macOS screenshot's name does. */
export async function missingPath({ real, shown, warning }: Place, wayOut = ''): Promise<TacitError> {
  // Names outside the project are not given away before the user has been asked.
  const near = warning ? undefined : await lookAlike(real);
  if (!near) return new TacitError('not-found', `${shown} does not exist. ${wayOut}`.trim());

  const path = join(shown, relative(real, near)).replaceAll(sep, '/');
  const escaped = JSON.stringify(path).replace(
    /[^ -~]/g,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const spelling = escaped.includes('\\u') ? ` In JSON that is ${escaped}.` : '';
  return new TacitError('not-found', `${shown} does not exist. Did you mean ${path}?${spelling}`);
}

async function lookAlike(path: string): Promise<string | undefined> {
  if (existsSync(path) || dirname(path) === path) return path;
  const parent = await lookAlike(dirname(path));
  const names = parent ? await readdir(parent).catch(() => []) : [];
  const name = names.find((candidate) => looks(candidate) === looks(basename(path)));
  return parent && name && join(parent, name);
}

/** NFKC makes every kind of space a plain one, and joins a letter with its accent. */
function looks(name: string): string {
  return name.normalize('NFKC').replace(/[‘’]/g, "'").toLowerCase();
}
