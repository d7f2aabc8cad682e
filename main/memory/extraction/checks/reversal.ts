import { NEGATION } from '../../text/cues.ts';
import { keyWords } from '../../text/key-words.ts';

/** The "no" of "no I want tabs" is an answer, and denies nothing after it. */
const CLAUSE_END = /[,;:!?\n，。；]|\.\s|\bbut\b|\bno (?=(?:I|we|you|it|just|please|use)\b)/i;
/** "Remove the emojis" and "why the emojis?" are fairly restated as "No emojis". */
const TURNS_DOWN = /\b(?:remove|drop|skip|leave out|too|less|fewer|nothing|none|why|again|wrong)\b/i;

/** `aimedAt` is the first word after each negation. People leave out commas, so the later ones may not be meant. */
function polarityOf(text: string): Record<'affirmed' | 'denied' | 'aimedAt', string[]> {
  const clauses = text.split(CLAUSE_END).map((clause) => {
    const cue = NEGATION.exec(clause);
    const before = keyWords(clause.slice(0, cue?.index));
    const after = cue ? keyWords(clause.slice(cue.index + cue[0].length)) : [];
    // "Yarn must not be used" denies what stands before the negation.
    return cue && after.length === 0 ? { before: [], after: before } : { before, after };
  });
  return {
    affirmed: clauses.flatMap(({ before }) => before),
    denied: clauses.flatMap(({ after }) => after),
    aimedAt: clauses.flatMap(({ after }) => after.slice(0, 1)),
  };
}

/** "Never use yarn" and "Use yarn" share every word that counts. */
export function reverses(fact: string, source: string): boolean {
  // "Never X without Y" is fairly restated as "Y before X", and "only X" as "no Y".
  if (/\b(?:without|unless|until|only)\b|只/i.test(`${source} ${fact}`)) return false;
  const [said, stated] = [polarityOf(source), polarityOf(fact)];
  if (!NEGATION.test(source))
    return !TURNS_DOWN.test(source) && stated.aimedAt.some((word) => said.affirmed.includes(word));
  const flipped = stated.affirmed.filter(
    (word) => said.denied.includes(word) && !said.affirmed.includes(word),
  );
  return flipped.length * 2 > stated.affirmed.length && flipped.some((word) => said.aimedAt.includes(word));
}
