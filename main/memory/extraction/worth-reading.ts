import { agrees, isQuestion, soundsLasting } from '../text/cues.ts';
import { PLEASANTRIES, UNSPACED_PLEASANTRIES } from '../text/lexicon.ts';
import { sentencesOf } from '../text/sentences.ts';
import type { Exchange } from './exchange.ts';

/** The assistant's closing question, if the user's message opens by agreeing to it. */
export function confirmedQuestion({ typed, previous }: Exchange): string | undefined {
  const [opening = ''] = sentencesOf(typed);
  return agrees(opening) ? sentencesOf(previous).slice(-3).findLast(isQuestion) : undefined;
}

/** A bare "yes" counts only as the answer to a question about a lasting rule, not to "Shall I go on?". */
export function hasSomethingToLearn(exchange: Exchange): boolean {
  const words = exchange.typed
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(UNSPACED_PLEASANTRIES, ' ')
    .match(/\p{L}[\p{L}']*/gu);
  if (words?.some((word) => !PLEASANTRIES.has(word))) return true;
  return soundsLasting(confirmedQuestion(exchange) ?? '');
}
