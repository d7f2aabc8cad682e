import { resolve } from 'node:path';
import { systemClock as clock } from '../../platform/clock.ts';
import { ensureDir } from '../../platform/files.ts';
import { forgetSecretFile, openPersonal, openProject } from '../open.ts';
import { startEmbedder } from '../recall/semantic/embedder.ts';
import { openBackendCollection } from '../store/backend-collection.ts';
import type { Collection } from '../store/collection.ts';
import { openFileCollection } from '../store/file-collection.ts';
import { InMemoryStore } from '../store/in-memory-store.ts';
import { check, expected } from './arguments.ts';
import { createHandle, type Stores } from './handle.ts';
import type { MemoryHandle, OpenOptions } from './types.ts';

/** Opens the memory of the project in `folder`, the same that the window and the command use. */
export async function openMemory(folder: string, options: OpenOptions = {}): Promise<MemoryHandle> {
  check('openMemory: folder', expected.text, folder);
  check('openMemory: options', expected.openOptions, options);
  const stores = await openChosenStores(folder, options);
  await stores.create();
  const embedder = options.semantic ? await startEmbedder(options.onSemanticStatus) : undefined;
  const parts = { folder: resolve(folder), stores, options, embedder };
  const { memory, engine } = createHandle({ ...parts, source: 'user' });
  try {
    await engine.refresh();
  } catch (error) {
    await memory.close();
    throw error;
  }
  engine.extraction.resume();
  return memory;
}

/** With `dir` or `store`, as in a caller's tests, the user's personal memories stay out unless they are asked for. */
async function openChosenStores(folder: string, options: OpenOptions): Promise<Stores> {
  const { dir, store, personal = !dir && !store } = options;
  const stores = await openEitherStore(folder, options);
  if (personal) return stores;
  const collections = { ...stores.collections, personal: unreadUntilWritten(stores.collections.personal) };
  return { ...stores, collections };
}

async function openEitherStore(folder: string, { dir, store }: OpenOptions): Promise<Stores> {
  if (!store && !dir) return openProject(folder, { watch: true });
  const project = store
    ? openBackendCollection({ store, scope: 'project', clock })
    : openFileCollection({ dir: resolve(dir ?? ''), scope: 'project', clock, watch: true });
  return {
    collections: { project, personal: openPersonal({ watch: true }) },
    create: async () => (store ? undefined : ensureDir(project.dir)),
    forgetSecretFile: forgetSecretFile(),
  };
}

/** Looks empty until the caller saves to it, and is the real collection from then on. */
function unreadUntilWritten(real: Collection): Collection {
  let current = openBackendCollection({ store: new InMemoryStore(), scope: real.scope, clock });
  return {
    scope: real.scope,
    dir: real.dir,
    get state() {
      return current.state;
    },
    refresh: () => current.refresh(),
    all: () => current.all(),
    get: (id) => current.get(id),
    findIdentical: (content) => current.findIdentical(content),
    problems: () => current.problems(),
    history: (id) => current.history(id),
    subscribe: (listener) => real.subscribe(listener),
    write(work) {
      current = real;
      return real.write(work);
    },
    close: () => real.close(),
  };
}
