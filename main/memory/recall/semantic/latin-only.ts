import * as z from 'zod';

const OTHER_SCRIPT = /(?!\p{sc=Latin})\p{L}/gu;
/** English vocabularies have the letters of other scripts, and next to none of their words. */
const ENTRIES_OF_A_KNOWN_SCRIPT = 3_000;
/** A Chinese character says about as much as three letters. */
const LETTERS_PER_CHARACTER = 3;

const wordPieceSchema = z.object({ model: z.object({ vocab: z.record(z.string(), z.number()) }) });

/** To an English model any two Chinese sentences are much the same, so it is better not asked about them. */
export function readsLatinOnly(tokenizer: object): boolean {
  const vocabulary = wordPieceSchema.safeParse(tokenizer).data?.model.vocab;
  if (!vocabulary || !('[UNK]' in vocabulary)) return false;
  return (
    Object.keys(vocabulary).filter((entry) => entry.match(OTHER_SCRIPT)).length < ENTRIES_OF_A_KNOWN_SCRIPT
  );
}

/** The text without other scripts, or nothing if they carry most of it. */
export function latinPartOf(text: string): string {
  const others = text.match(OTHER_SCRIPT)?.length ?? 0;
  const latin = text.match(/\p{sc=Latin}/gu)?.length ?? 0;
  return others * LETTERS_PER_CHARACTER > latin ? '' : text.replace(OTHER_SCRIPT, ' ');
}
