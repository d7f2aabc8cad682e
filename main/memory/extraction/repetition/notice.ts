import { REDACTED } from '../../../platform/secrets.ts';
import type { Forgets } from '../../forget/keep-out/records.ts';
import { classify } from '../../text/classify.ts';
import { NEGATION } from '../../text/cues.ts';
import { keyWords, sharedWords } from '../../text/key-words.ts';
import { repeatsInstructions } from '../checks/repeats.ts';
import type { ExtractionContext } from '../context.ts';
import type { CheckedChange, Job } from '../job.ts';
import { CHATS_TO_PROPOSE, countWish } from './tally.ts';
import { wishesIn } from './wishes.ts';

const TALLY = 'tally';
const COMPARED_FACTS = 5;
/** A text says a wish if it holds this much of the wish's key words. */
const SAID_SHARE = 0.75;

/** Counts a turn's wishes, and gives a proposal for each that has now been typed in enough chats. Call it under the lock. */
export async function noticeRepetition(
  context: ExtractionContext,
  job: Job,
  forgets: Forgets,
  planned: readonly CheckedChange[],
): Promise<CheckedChange[]> {
  const wishes = wishesIn(job.exchange.typed).filter((wish) => !wish.includes(REDACTED));
  if (wishes.length === 0) return [];
  const tally = (await context.repeated.read(TALLY)) ?? [];
  const hash = await context.forgotten.keyedHash();
  const place = { chatId: job.chatId ?? context.ownChatId, turnId: job.turnId, at: job.startedAt };

  const proposals: CheckedChange[] = [];
  for (const wish of wishes) {
    const places = countWish(tally, wish, place, { hash, forgets });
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
  await context.repeated.write(TALLY, tally);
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
