import { isEarlierText } from '../forget/earlier-texts.ts';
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
  if (matches.length === 0) await engine.edits.forgetWaiting(phraseOrId);
  const one = byId ?? certain;
  const doomed = all ? matches : one ? [one] : [];
  if (doomed.length === 0) return { forgotten: [], candidates: candidates.map(copyOf) };
  await engine.edits.forget(doomed);
  // Texts that only the history holds are found once no memory in use matches.
  const earlier = all ? (await engine.findToForget(phraseOrId)).matches.filter(isEarlierText) : [];
  if (earlier.length > 0) await engine.edits.forget(earlier);
  return { forgotten: [...doomed, ...earlier].map(copyOf), candidates: [] };
}
