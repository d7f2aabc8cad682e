import type { Engine } from '../types.ts';
import { copyOf } from './copy.ts';
import type { ForgetResult } from './types.ts';

/** An id names its memory whatever else its words match, or a program could not forget what it had listed. */
export async function forgetPhraseOrId(
  engine: Engine,
  phraseOrId: string,
  all: boolean,
): Promise<ForgetResult> {
  const { byId, certain, matches, candidates } = await engine.findToForget(phraseOrId);
  const one = byId ?? certain;
  const doomed = all ? matches : one ? [one] : [];
  if (doomed.length === 0) return { forgotten: [], candidates: candidates.map(copyOf) };
  await engine.edits.forget(doomed);
  return { forgotten: doomed.map(copyOf), candidates: [] };
}
