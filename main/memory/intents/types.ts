import type { MemoryScope, MemoryType } from '../../../shared/memory.ts';

type Request =
  | { kind: 'remember'; content: string; type: MemoryType; scope: MemoryScope }
  | { kind: 'forget'; phrase: string }
  | { kind: 'forget-everything'; scope: MemoryScope }
  /** `topic` narrows it: "what do you remember about deploys?" */
  | { kind: 'list'; topic?: string };

/** How much more than a request a message is. With either field, the model gets the whole message. */
export interface Remainder {
  /** The words that are no part of the request. */
  rest?: string;
  /** The request's own words may be meant for the model. Such a forget is offered, never carried out. */
  ambiguous?: true;
}

/** A memory request that the app answers itself. */
export type Intent = Request & Remainder;
