import { TacitError } from '../../../shared/errors.ts';
import type { Complete } from './types.ts';

/** One request, which ends at the signal or the timeout even if `complete` heeds neither. */
export async function request(
  complete: Complete,
  prompt: string,
  cutOff: AbortSignal,
  timeoutMs: number,
): Promise<string> {
  cutOff.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = new Promise<never>((_, reject) =>
    signal.addEventListener('abort', () => reject(signal.reason)),
  );
  const abort = (): void => controller.abort(cutOff.reason);
  const late = `The model did not answer within ${Math.ceil(timeoutMs / 1_000)} seconds. A slow one needs a longer extraction timeout.`;
  const timer = setTimeout(() => controller.abort(new TacitError('model', late)), timeoutMs);
  cutOff.addEventListener('abort', abort);
  try {
    // A library user's function may resolve to anything, such as the null content of a refusal.
    const reply: unknown = await Promise.race([aborted, complete(prompt, { signal })]);
    return typeof reply === 'string' ? reply : '';
  } finally {
    clearTimeout(timer);
    cutOff.removeEventListener('abort', abort);
  }
}
