// Counts the chats in which each wish was typed. It keeps keyed hashes of the words, and never the text.
import * as z from 'zod';
import type { Forgets } from '../../forget/keep-out/records.ts';
import { overlap } from '../../recall/overlap.ts';
import { NEGATION } from '../../text/cues.ts';
import { keyWords } from '../../text/key-words.ts';
import { contentWords } from '../../text/words.ts';
import { placeSchema } from '../job.ts';

export const CHATS_TO_PROPOSE = 3;
/** The share of key words that two sentences need in common to be the same wish. */
const SAME_WISH = 0.75;
const MAX_UNPROPOSED = 2_000;

export const tallySchema = z.array(
  z.object({
    words: z.array(z.string()),
    negated: z.boolean(),
    /** One for each chat. */
    places: z.array(placeSchema),
    /** Kept for good, so that a wish that was rejected is not proposed again. */
    proposed: z.boolean(),
  }),
);
export type Tally = z.infer<typeof tallySchema>;
type Place = z.infer<typeof placeSchema>;

interface CountSetting {
  hash(word: string): string;
  forgets: Forgets;
}

/** Adds one saying of a wish. Returns its places the first time that it has been typed in enough chats. */
export function countWish(
  tally: Tally,
  wish: string,
  place: Place,
  { hash, forgets }: CountSetting,
): Place[] | undefined {
  const key = keyWords(wish);
  const words = new Set((key.length > 0 ? key : contentWords(wish)).map(hash));
  const negated = NEGATION.test(wish);
  const index = tally.findIndex(
    (known) => known.negated === negated && overlap(words, new Set(known.words)) >= SAME_WISH,
  );
  // The entry moves to the end, so that those not heard for longest are the first to make room.
  const entry = (index >= 0 && tally.splice(index, 1)[0]) || {
    words: [...words],
    negated,
    places: [],
    proposed: false,
  };
  tally.push(entry);
  const unproposed = tally.filter(({ proposed }) => !proposed);
  if (unproposed.length > MAX_UNPROPOSED && unproposed[0]) tally.splice(tally.indexOf(unproposed[0]), 1);
  if (entry.proposed) return undefined;

  const counts = ({ chatId, at }: Place): boolean =>
    chatId !== place.chatId && !forgets.after(at).covers(wish);
  const places = [...entry.places.filter(counts), place];
  entry.proposed = places.length >= CHATS_TO_PROPOSE;
  entry.places = entry.proposed ? [] : places;
  return entry.proposed ? places : undefined;
}
