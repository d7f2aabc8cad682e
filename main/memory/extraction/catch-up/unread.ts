// Turns earlier messages into batches of what is left to read.
import { setImmediate } from 'node:timers/promises';
import { parseIntent } from '../../intents/parse.ts';
import type { ExtractionContext } from '../context.ts';
import { exchangeOf, hasSomethingToLearn } from '../exchange.ts';
import type { Job } from '../job.ts';
import { messageKey, progressIfAny } from './progress.ts';
import type { EarlierMessage } from './types.ts';

/** No larger than one turn may be, so any model that copes with extraction copes with a batch. */
const BATCH = { messages: 20, characters: 6_000 };
/** This many characters are put in order of time at once. That is many months of typing, and it bounds the memory used. */
const SORTED_CHARACTERS = 2_000_000;
/** One word states no fact, and may be a password that was asked for. */
const ONE_WORD = /^[!-~]*$/;
/** The end of a reply is what a message may be answering. */
const KEPT_OF_REPLY = 800;

/** A message as the checks take it, with only its typed words. `key` marks it as read. */
export interface Unread extends Pick<Job, 'exchange' | 'startedAt'> {
  chatId: string;
  key: string;
  /** The phrase of a "forget…". Such an entry has no typed words, and only withdraws a proposal. */
  forgetPhrase?: string;
}

export const hasTypedWords = ({ exchange }: Unread): boolean => exchange.typed !== '';

export async function* unreadOf(
  context: ExtractionContext,
  messages: AsyncIterable<EarlierMessage>,
): AsyncGenerator<Unread> {
  const progress = await progressIfAny(context);
  for await (const { chatId, at, text, sent, previous = '' } of messages) {
    // One read from disk can hold thousands of messages, and the window must go on between them.
    await setImmediate();
    const request = parseIntent(text);
    const typedIn = (message: string): string => {
      const intent = message === text ? request : parseIntent(message);
      // The words of a "forget…" are what the user did not want kept.
      const user = intent && intent.kind !== 'remember' ? (intent.rest ?? '') : message;
      return exchangeOf({ user, assistant: '', previous: previous.slice(-KEPT_OF_REPLY) }).typed;
    };
    // In V8 a substring keeps its whole parent string alive, and a clone does not.
    const typed = structuredClone(typedIn(text));
    const exchange = { typed, pasted: '', assistant: '', previous: '' };
    if (request?.kind === 'forget' && !request.ambiguous) {
      const key = messageKey(chatId, `forget ${request.phrase}`);
      const forget = { key, chatId, startedAt: at, forgetPhrase: structuredClone(request.phrase) };
      if (!progress?.read.has(key)) yield { ...forget, exchange: { ...exchange, typed: '' } };
    }
    const key = messageKey(chatId, typed);
    if (ONE_WORD.test(typed) || !hasSomethingToLearn(exchange) || progress?.read.has(key)) continue;
    if (sent && progress?.read.has(messageKey(chatId, typedIn(sent)))) continue;
    yield { key, exchange, chatId, startedAt: at };
  }
}

async function* groupsOf(
  unread: AsyncIterable<Unread> | Unread[],
  most: typeof BATCH,
): AsyncGenerator<Unread[]> {
  let group: Unread[] = [];
  let characters = 0;
  for await (const message of unread) {
    characters += message.exchange.typed.length;
    if (group.length === most.messages || (group.length > 0 && characters > most.characters)) {
      yield group;
      [group, characters] = [[], message.exchange.typed.length];
    }
    group.push(message);
  }
  if (group.length > 0) yield group;
}

/** Oldest first, so that a model meets a rule before the change to it. */
export async function* batchesOf(unread: AsyncIterable<Unread>): AsyncGenerator<Unread[]> {
  for await (const group of groupsOf(unread, { messages: 20_000, characters: SORTED_CHARACTERS }))
    yield* groupsOf(
      group.sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt)),
      BATCH,
    );
}
