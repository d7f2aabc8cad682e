import { resolve } from 'node:path';
import type { MemoryScope } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import type { Collection } from './collection.ts';
import { createCollection } from './create-collection.ts';
import { FileStore } from './files/file-store.ts';

interface FileCollectionOptions {
  dir: string;
  scope: MemoryScope;
  clock: Clock;
  /** For a process that lives on. Without it, each refresh and each write checks every file's size and times. */
  watch: boolean;
}

/** Memories as Markdown files. Touches nothing until `refresh` or `write`. */
export function openFileCollection({ dir, scope, clock, watch }: FileCollectionOptions): Collection {
  // Nobody waits for this refresh. If it fails, so will the next one that somebody does wait for.
  const onChange = watch ? () => void collection.refresh().catch(() => undefined) : undefined;
  const collection = createCollection(new FileStore({ dir: resolve(dir), scope, clock, onChange }), clock);
  return collection;
}
