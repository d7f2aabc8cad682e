import { sentencesOf } from '../../text/sentences.ts';
import { plainText } from '../../text/words.ts';

/** Less than this is found in any message, unless it is a whole sentence, such as "Yes." */
const MIN_QUOTE_LENGTH = 3;

/** The typed sentences that a quote runs through, ignoring case and punctuation. None if it is not there. */
export function sourceSentences(quote: string, typed: string): string[] {
  const wanted = plainText(quote);
  const sentences = sentencesOf(typed)
    .map((text) => ({ text, folded: plainText(text) }))
    .filter(({ folded }) => folded !== '');
  const whole = sentences.find(({ folded }) => folded === wanted);
  if (whole) return [whole.text];

  const start = ` ${sentences.map(({ folded }) => folded).join(' ')} `.indexOf(` ${wanted} `);
  if (start < 0 || wanted.length < MIN_QUOTE_LENGTH) return [];
  const sources: string[] = [];
  let offset = 0;
  for (const { text, folded } of sentences) {
    if (offset < start + wanted.length && offset + folded.length > start) sources.push(text);
    offset += folded.length + 1;
  }
  return sources;
}
