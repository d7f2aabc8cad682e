import { messageOf, TacitError } from '../../../shared/errors.ts';
import type { Memory, MemoryScope } from '../../../shared/memory.ts';
import type { Clock } from '../../platform/clock.ts';
import { inSlices } from '../../platform/pacing.ts';
import { readGuard } from '../guards/fields.ts';
import type { Backend } from './backend.ts';
import { checkedStateName } from './checks.ts';
import { type Collection, FORGOTTEN_FOLDER, type StateFiles } from './collection.ts';
import { createCollection } from './create-collection.ts';
import { historyInProcess, storedOf } from './history.ts';
import type { MemoryStore, StoredMemory } from './memory-store.ts';
import { MemoryTable } from './memory-table.ts';
import { checksum } from './wording.ts';

/** Memories in a `MemoryStore`. Their history, the queue and the caches last as long as the process. */
export function openBackendCollection(options: {
  store: MemoryStore;
  scope: MemoryScope;
  clock: Clock;
}): Collection {
  const { store, scope, clock } = options;
  const table = new MemoryTable();
  const blobs = new Map<string, Buffer>();

  async function put(stored: StoredMemory): Promise<Memory> {
    const memory = memoryOf(stored, scope);
    await callStore('save', () => store.put(storedOf(memory)));
    return table.put(memory);
  }

  async function load(): Promise<void> {
    const listed = new Set<string>();
    await inSlices(await callStore('list', () => store.list()), (stored) => {
      listed.add(stored.id);
      table.put(memoryOf(stored, scope));
    });
    if (listed.size < table.size) for (const { id } of table.all()) if (!listed.has(id)) table.delete(id);
  }

  const backend: Backend = {
    table,
    history: historyInProcess(),
    isTaken: (id) => table.hasName(id),
    create: put,
    idAfter: ({ id }) => id,
    async replace(current, next) {
      const memory = await put(next);
      if (next.id !== current.id) await backend.take([current]);
      return memory;
    },
    async take(memories) {
      for (const { id } of memories) {
        await callStore('delete', () => store.delete(id));
        table.delete(id);
      }
      return (returning) => inSlices(returning.values(), put);
    },
    async clearState() {
      for (const name of blobs.keys()) if (!name.startsWith(`${FORGOTTEN_FOLDER}/`)) blobs.delete(name);
      return async () => {};
    },
  };
  const state = stateInProcess(blobs);
  const changes = backend.history.read;
  return createCollection(
    { scope, dir: '', state, backend, problems: () => [], refresh: load, changes, beginWrite: load },
    clock,
  );
}

/** Field by field, since a database returns keys in its own order and null for what is absent. */
function memoryOf(stored: StoredMemory, scope: MemoryScope): Memory {
  const { id, type, title, content, summary, importance, createdAt, updatedAt, source, quote, chatId } =
    stored;
  const fields = {
    ...{ id, type, title, content, summary, importance, createdAt, updatedAt, source },
    tags: [...stored.tags],
    pinned: Boolean(stored.pinned),
    ...(quote && { quote }),
    ...(chatId && { chatId }),
    ...readGuard(stored.guard),
  };
  return { ...fields, scope, file: '', version: checksum(JSON.stringify(fields)) };
}

async function callStore<T>(verb: string, call: () => Promise<T>): Promise<T> {
  try {
    return await call();
  } catch (cause) {
    throw new TacitError('storage', `The memory store could not ${verb}: ${messageOf(cause)}`, { cause });
  }
}

function stateInProcess(blobs: Map<string, Buffer>): StateFiles {
  const roles = new Set<string>();
  const write = async (name: string, data: string | Uint8Array): Promise<void> => {
    blobs.set(checkedStateName(name), Buffer.from(data));
  };
  return {
    read: async (name) => blobs.get(name),
    write,
    writeCache: write,
    remove: async (name) => void blobs.delete(name),
    list: async (folder) => [...blobs.keys()].filter((name) => name.startsWith(`${folder}/`)).sort(),
    async claim(role) {
      if (roles.has(role)) return undefined;
      roles.add(role);
      return async () => void roles.delete(role);
    },
  };
}
