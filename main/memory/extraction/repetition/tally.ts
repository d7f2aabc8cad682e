// Counts the chats in which each wish was typed. It keeps keyed hashes of the words, and never the text.

import * as z from 'zod';
import { REDACTED } from '../../../platform/secrets.ts';
import type { Forgets } from '../../forget/keep-out/records.ts';
import { classify } from '../../text/classify.ts';
import { NEGATION } from '../../text/cues.ts';
import { keyWords, overlap, sharedWords } from '../../text/key-words.ts';
import { contentWords } from '../../text/words.ts';
import { repeatsInstructions } from '../checks/repeats.ts';
import type { ExtractionContext } from '../context.ts';
import type { CheckedChange, Job } from '../job.ts';
import { placeSchema } from '../job.ts';
import { openRecords } from '../records.ts';
import { wishesIn } from './wishes.ts';

const TALLY = 'tally';
const COMPARED_FACTS = 5;
/** A text says a wish if it holds this much of the wish's key words. */
const SAID_SHARE = 0.75;

const CHATS_TO_PROPOSE = 3;
/** The share of key words that two sentences need in common to be the same wish. */
const SAME_WISH = 0.75;
const MAX_UNPROPOSED = 2_000;

const tallySchema = z.array(
  z.object({
    words: z.array(z.string()),
    negated: z.boolean(),
    /** One for each chat. */
    places: z.array(placeSchema),
    /** Kept for good, so that a wish that was rejected is not proposed again. */
    proposed: z.boolean(),
  }),
);
type Tally = z.infer<typeof tallySchema>;
type Place = z.infer<typeof placeSchema>;

/** Adds one saying of a wish. Returns its places the first time that it has been typed in enough chats. */
function countWish(
  tally: Tally,
  wish: string,
  place: Place,
  hash: (word: string) => string,
  forgets: Forgets,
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

/** Counts a turn's wishes, and gives a proposal for each that has now been typed in enough chats. Call it under the lock. */
export async function noticeRepetition(
  context: ExtractionContext,
  job: Pick<Job, 'exchange' | 'startedAt' | 'chatId' | 'turnId'>,
  forgets: Forgets,
  planned: readonly CheckedChange[],
): Promise<CheckedChange[]> {
  const wishes = wishesIn(job.exchange.typed).filter((wish) => !wish.includes(REDACTED));
  if (wishes.length === 0) return [];
  const records = openRecords(context.collection.state, 'repeated', tallySchema);
  const tally = (await records.read(TALLY)) ?? [];
  const hash = await context.forgotten.keyedHash();
  const place = { chatId: job.chatId ?? context.ownChatId, turnId: job.turnId, at: job.startedAt };

  const proposals: CheckedChange[] = [];
  for (const wish of wishes) {
    const places = countWish(tally, wish, place, hash, forgets);
    if (!places || (await isKnown(context, wish, planned))) continue;
    proposals.push({
      action: 'add',
      type: classify(wish) === 'user' ? 'user' : 'feedback',
      content: wish.charAt(0).toUpperCase() + wish.slice(1),
      quote: wish,
      doubt: `You have typed this in ${CHATS_TO_PROPOSE} chats.`,
      source: 'extracted',
      chatId: job.chatId,
      places,
    });
  }
  await records.write(TALLY, tally);
  return proposals;
}

async function isKnown(
  { recall, proposals, host }: ExtractionContext,
  wish: string,
  planned: readonly CheckedChange[],
): Promise<boolean> {
  const says = (text = ''): boolean =>
    text !== '' &&
    (NEGATION.test(text) || !NEGATION.test(wish)) &&
    sharedWords(wish, text).length >= Math.max(1, keyWords(wish).length * SAID_SHARE);
  const waiting = (await proposals.all()).map(([, proposal]) => proposal);
  const known = [...planned, ...waiting, ...(await recall.search(wish, COMPARED_FACTS))];
  return (
    known.some(({ content, quote }) => says(content) || says(quote)) ||
    repeatsInstructions(wish, await host.instructions())
  );
}
