export { type ErrorCode, TacitError } from '../../shared/errors.ts';
export type { MemoryScope, MemorySource, MemoryType, SemanticStatus } from '../../shared/memory.ts';
export { openMemory } from './library/open-memory.ts';
export type * from './library/types.ts';
export { InMemoryStore } from './store/in-memory-store.ts';
export type * from './store/memory-store.ts';
