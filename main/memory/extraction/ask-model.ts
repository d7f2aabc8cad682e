import { TacitError } from '../../../shared/errors.ts';
import type { Memory } from '../../../shared/memory.ts';
import { shownId } from './prompt.ts';
import { parseReply } from './reply.ts';
import type { Complete, ExtractionHost, SuggestedChange } from './types.ts';

/** Sends a prompt that shows the `known` facts, and resolves to what the model suggests. */
export type Ask = (prompt: string, known: readonly Memory[]) => Promise<SuggestedChange[]>;

export function askerFor(host: ExtractionHost, complete: Complete, cutOff: AbortSignal): Ask {
  return async (prompt, known) => {
    const suggestions = parseReply(await request(complete, prompt, cutOff, host.timeoutMs()));
    const ids = new Map(known.map((memory) => [shownId(memory), memory.id]));
    return suggestions.map(({ id, ...rest }) => ({
      ...rest,
      id: ids.get(id ?? '') ?? id?.replace(/\.md$/, ''),
    }));
  };
}

/** One request, which ends at the signal or the timeout even if `complete` heeds neither. */
async function request(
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
