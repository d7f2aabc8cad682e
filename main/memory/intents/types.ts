import type { MemoryScope, MemoryType } from '../../../shared/memory.ts';

/** A memory request that the app answers itself. `rest` is what the message also asks of the model. */
export type Intent =
  | { kind: 'remember'; content: string; type: MemoryType; scope: MemoryScope; rest?: string }
  | { kind: 'forget'; phrase: string; rest?: string }
  | { kind: 'forget-everything'; scope: MemoryScope }
  /** `topic` narrows it: "what do you remember about deploys?" */
  | { kind: 'list'; topic?: string };
