import { TacitError } from '../../shared/errors.ts';
import type { Cause } from './error-patterns.ts';

/**
 * `setup` needs a change to the profile or the account. `busy` may pass if the request is simply sent again.
 * `overflow` needs a shorter request. `reply` is a reply that broke off or cannot be used.
 */
export type FailureKind = 'setup' | 'busy' | 'overflow' | 'reply';

/** What a server said against a request, with the key taken out. */
export interface Refusal {
  /** Absent for an error inside a stream or in a 200 reply, unless that names one. */
  status?: number;
  cause?: Cause;
  /** Its `code`, `type` and `param`, joined. */
  code: string;
  message: string;
  /** As much of the message as is shown. */
  quote: string;
  retryAfterMs?: number;
}

export class ModelError extends TacitError {
  override readonly name = 'ModelError';
  readonly kind: FailureKind;
  readonly refusal: Refusal | undefined;

  /** Takes no cause, since the errors of lower layers can quote the key. */
  constructor(kind: FailureKind, message: string, refusal?: Refusal) {
    super('model', message);
    this.kind = kind;
    this.refusal = refusal;
  }
}

export function isOverflow(error: unknown): boolean {
  return error instanceof ModelError && error.kind === 'overflow';
}
