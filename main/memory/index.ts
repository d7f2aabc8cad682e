export { type ErrorCode, TacitError } from '../../shared/errors.ts';
export type { MemoryScope, MemorySource, MemoryType, SemanticStatus } from '../../shared/memory.ts';
export { openMemory } from './library/open-memory.ts';
export type * from './library/types.ts';
export type * from './store/backend.ts';
export { InMemoryStore } from './store/in-memory-store.ts';
