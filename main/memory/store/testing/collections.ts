import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Memory } from '../../../../shared/memory.ts';
import { systemClock as clock } from '../../../platform/clock.ts';
import { tempFolder, writeFiles } from '../../../platform/testing/folders.ts';
import type { Collection, NewMemory } from '../collection.ts';
import { openFileCollection } from '../file-collection.ts';

export function collectionAt(dir: string, { watch = false } = {}): Collection {
  const collection = openFileCollection({ dir, scope: 'project', clock, watch });
  onTestFinished(() => collection.close());
  return collection;
}

/** A loaded collection over these files. With none, its directory does not exist yet. */
export async function collectionOf(
  files: Record<string, string | Uint8Array> = {},
  { watch = false } = {},
): Promise<Collection> {
  const dir = join(tempFolder(), 'memory');
  writeFiles(dir, files);
  return reopened({ dir }, { watch });
}

export async function reopened({ dir }: { dir: string }, { watch = false } = {}): Promise<Collection> {
  const collection = collectionAt(dir, { watch });
  await collection.refresh();
  return collection;
}

export function draft(content: string, more: Partial<NewMemory> = {}): NewMemory {
  return { content, type: 'project', source: 'user', ...more };
}

export async function save(
  collection: Collection,
  content: string,
  more: Partial<NewMemory> = {},
): Promise<Memory> {
  return (await collection.write((writer) => writer.add(draft(content, more)))).memory;
}

export async function contents(collection: Collection): Promise<string[]> {
  await collection.refresh();
  return collection
    .all()
    .map(({ content }) => content)
    .sort();
}

export function indexOf({ dir }: { dir: string }): string {
  return readFileSync(join(dir, 'MEMORY.md'), 'utf8');
}

export function editByHand(file: string, edit: (text: string) => string): void {
  writeFileSync(file, edit(readFileSync(file, 'utf8')));
}

/** Each file's bytes, by its path below the folder. */
export function snapshot(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const paths = files.map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(paths.map((path) => [relative(folder, path), readFileSync(path, 'latin1')]));
}

/** Enough facts that the watcher is trusted, in place of a look at every file. */
export function manyFacts(count = 100): Record<string, string> {
  return Object.fromEntries(Array.from({ length: count }, (_, n) => [`filler-${n}.md`, `Filler ${n}.\n`]));
}
