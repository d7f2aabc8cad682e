import * as z from 'zod';
import { agrees, isQuestion, soundsLasting } from '../text/cues.ts';
import { PLEASANTRIES, UNSPACED_PLEASANTRIES } from '../text/lexicon.ts';
import { plainApostrophes } from '../text/patterns.ts';
import { sentencesOf } from '../text/sentences.ts';
import { pastedText, typedText } from '../text/typed-text.ts';
import { withoutTurnSecrets } from './turn-secrets.ts';
import type { Turn } from './types.ts';

export const MAX_EXCHANGE_LENGTH = 8_000;

/** Only typed words can be a source. The rest is context, and more of it would buy nothing but tokens. */
const CONTEXT_LENGTH = { previous: 800, assistant: 1_200, pasted: 1_000 };
const GAP = '\n[…]\n';

/** All that is kept of a turn: capped, free of secrets, and with the speakers apart. */
export const exchangeSchema = z.object({
  typed: z.string(),
  pasted: z.string(),
  assistant: z.string(),
  previous: z.string(),
});
export type Exchange = z.infer<typeof exchangeSchema>;

/** Cuts fall between sentences where they can, because half a sentence can mean its opposite. */
function headOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const head = text.slice(0, length);
  const end = Math.max(...['\n', '. ', '。'].map((mark) => head.lastIndexOf(mark)));
  return (end > length / 2 ? head.slice(0, end + 1) : head).replace(/[\ud800-\udbff]$/, '');
}

function tailOf(text: string, length: number): string {
  if (text.length <= length) return text;
  const tail = text.slice(text.length - length);
  const start = tail.search(/\n|\. |。/);
  return (start >= 0 && start < length / 2 ? tail.slice(start + 1) : tail).replace(/^[\udc00-\udfff]/, '');
}

/** People write before and after what they paste, so both ends stay, and so does a rule in the middle. */
function shorten(text: string, length: number): string {
  if (text.length <= length) return text;
  const quarter = Math.floor(length / 4) - GAP.length;
  if (quarter <= 0) return '';
  const head = headOf(text, quarter);
  const tail = tailOf(text, quarter * 2);
  const middle = sentencesOf(text.slice(head.length, text.length - tail.length));
  const rules = new Set(middle.filter((sentence) => sentence.length < quarter && soundsLasting(sentence)));
  return [head, tailOf([...rules].join('\n'), quarter), tail].filter(Boolean).join(GAP);
}

/** Secrets go first: a cut through one would leave a half that no longer looks like a secret. */
export function exchangeOf(turn: Pick<Turn, 'user' | 'assistant' | 'previous'>): Exchange {
  // Text that came through a web page or a chat program has no-break spaces for plain ones.
  const user = turn.user.replace(/[\u00a0\u202f]/g, ' ');
  const safe = withoutTurnSecrets({ user, assistant: turn.assistant, previous: turn.previous ?? '' });

  let room = MAX_EXCHANGE_LENGTH;
  const fit = (cut: typeof shorten, text: string, most: number): string => {
    const kept = cut(text, Math.min(room, most));
    room -= kept.length;
    return kept;
  };
  return {
    typed: fit(shorten, typedText(safe.user), room),
    previous: fit(tailOf, safe.previous, CONTEXT_LENGTH.previous),
    assistant: fit(shorten, safe.assistant, CONTEXT_LENGTH.assistant),
    pasted: fit(shorten, pastedText(safe.user), CONTEXT_LENGTH.pasted),
  };
}

/** The assistant's closing question, if the user's message opens by agreeing to it. */
export function confirmedQuestion({ typed, previous }: Exchange): string | undefined {
  const [opening = ''] = sentencesOf(typed);
  return agrees(opening) ? sentencesOf(previous).slice(-3).findLast(isQuestion) : undefined;
}

/** A bare "yes" counts only as the answer to a question about a lasting rule, not to "Shall I go on?". */
export function hasSomethingToLearn(exchange: Exchange): boolean {
  const words = plainApostrophes(exchange.typed)
    .toLowerCase()
    .replace(UNSPACED_PLEASANTRIES, ' ')
    .match(/\p{L}[\p{L}']*/gu);
  if (words?.some((word) => !PLEASANTRIES.has(word))) return true;
  return soundsLasting(confirmedQuestion(exchange) ?? '');
}
