import { createHash } from 'node:crypto';
import { TacitError } from '../../../shared/errors.ts';
import { MEMORY_SCOPES, type Memory, type MemoryRef, type MemoryScope } from '../../../shared/memory.ts';
import type { Collection, NewMemory, Writer } from './collection.ts';

export type Collections = Record<MemoryScope, Collection>;

export async function refreshAll(collections: Collections): Promise<void> {
  await Promise.all(MEMORY_SCOPES.map((scope) => collections[scope].refresh()));
}

export type WriterOf = (scope: MemoryScope) => Writer;

/** Runs `work` under the locks of these scopes. The personal one is always taken first, so none can deadlock. */
export function writeScopes<T>(
  collections: Collections,
  scopes: readonly MemoryScope[],
  work: (writerOf: WriterOf) => Promise<T>,
): Promise<T> {
  const writers = new Map<MemoryScope, Writer>();
  const writerOf: WriterOf = (scope) => {
    const writer = writers.get(scope);
    if (!writer) throw new TacitError('internal', `The ${scope} memories are not locked.`);
    return writer;
  };
  const lock = (scope: MemoryScope, next: () => Promise<T>): Promise<T> => {
    if (!scopes.includes(scope)) return next();
    return collections[scope].write((writer) => {
      writers.set(scope, writer);
      return next();
    });
  };
  return lock('personal', () => lock('project', () => work(writerOf)));
}

/** The project's memories, then the personal ones: the same array until either changes. */
export function joinCollections(collections: Collections): () => readonly Memory[] {
  let last: { project: readonly Memory[]; personal: readonly Memory[]; all: Memory[] } | undefined;
  return () => {
    const project = collections.project.all();
    const personal = collections.personal.all();
    if (last?.project !== project || last.personal !== personal) {
      last = { project, personal, all: project.concat(personal) };
    }
    return last.all;
  };
}

/** The distinct ids in each scope that has any, so that each lock is taken once. */
export function idsByScope(refs: readonly MemoryRef[]): [MemoryScope, string[]][] {
  return MEMORY_SCOPES.flatMap((scope): [MemoryScope, string[]][] => {
    const ids = new Set(refs.filter((ref) => ref.scope === scope).map((ref) => ref.id));
    return ids.size > 0 ? [[scope, [...ids]]] : [];
  });
}

export function requireMemory(collection: Collection, id: string): Memory {
  const memory = collection.get(id);
  if (!memory) throw new TacitError('not-found', 'That memory is no longer there. Nothing was changed.');
  return memory;
}

/** Names a memory in a state file. An id is made from the text, so the id itself would be a trace of it. */
export function tokenOf({ id }: Pick<Memory, 'id'>): string {
  return createHash('sha256').update(id).digest('base64url').slice(0, 16);
}

/** All that a memory keeps when it is saved again elsewhere. */
export function draftOf(memory: Memory): NewMemory {
  const { scope: _scope, file: _file, version: _version, note, id, ...kept } = memory;
  return note ? kept : { ...kept, id };
}
