export type ErrorCode =
  | 'invalid-argument'
  | 'not-found'
  /** The text holds a key, token or password. */
  | 'secret'
  | 'limit'
  /** The disk refused: full, unwritable or gone. */
  | 'storage'
  /** The store was written by a later release. */
  | 'newer-format'
  /** The thing changed since it was read. */
  | 'conflict'
  | 'busy'
  | 'closed'
  | 'model'
  | 'download'
  /** git, or the remote that memory syncs with, failed. */
  | 'sync'
  | 'internal';

/** An expected failure. Its message names the thing, the cause and the way out, and is fit to show. */
export class TacitError extends Error {
  override readonly name: string = 'TacitError';
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
