// Finds what a batch of earlier messages states: with a model, or with the on-device rules and repetition.

import type { Memory } from '../../../../shared/memory.ts';
import type { Forgets } from '../../forget/keep-out/records.ts';
import { parseIntent } from '../../intents/parse.ts';
import { keyWords } from '../../text/key-words.ts';
import { holdsPhrase } from '../../text/words.ts';
import type { Ask } from '../ask-model.ts';
import { findQuote } from '../checks/quote.ts';
import type { ExtractionContext } from '../context.ts';
import { buildPrompt } from '../prompt.ts';
import { noticeRepetition } from '../repetition/tally.ts';
import { extractByRules } from '../rules/index.ts';
import { redactTogether } from '../turn-secrets.ts';
import type { SuggestedChange } from '../types.ts';
import type { Proposer } from './proposer.ts';
import type { Unread } from './unread.ts';
import type { EarlierProposal } from './waiting.ts';

const FACTS_A_MESSAGE = 3;
/** Of stored facts, and of proposals, each. */
const MOST_KNOWN = 12;
/** A reply that goes on past this is looping. */
const MOST_SUGGESTIONS = 100;

const BATCH_NOTE =
  'Here the user section is not one turn. It holds messages from several earlier chats, oldest first, with a line of dashes between them. Judge each by itself: the limit of 5 changes is for each message. Of a rule that the user changed, give only the latest. Leave dates as the user wrote them.';

export function batchPrompt(batch: readonly Unread[], known: readonly Memory[]): string {
  const typed = redactTogether(
    batch.map(({ exchange }) => exchange.typed),
    [],
  ).join('\n\n-----\n\n');
  const exchange = { typed, pasted: '', assistant: '', previous: '' };
  return `${buildPrompt(exchange, known, new Date(batch.at(-1)?.startedAt ?? 0))}\n\n${BATCH_NOTE}`;
}

async function factsNear({ recall }: ExtractionContext, { exchange }: Unread): Promise<Memory[]> {
  return (await recall.search(exchange.typed, FACTS_A_MESSAGE)).filter(({ scope }) => scope === 'project');
}

/** What the model suggests for each message. A quote that is in none of them leaves its suggestion out. */
export async function askAbout(
  context: ExtractionContext,
  batch: readonly Unread[],
  waiting: readonly EarlierProposal[],
  ask: Ask,
): Promise<Map<string | undefined, SuggestedChange[]>> {
  const words = new Set(batch.flatMap(({ exchange }) => keyWords(exchange.typed)));
  const nearest = (memories: readonly Memory[]): Memory[] =>
    [...new Map(memories.map((memory) => [memory.id, memory])).values()]
      .map((memory) => ({
        memory,
        shared: keyWords(memory.content).filter((word) => words.has(word)).length,
      }))
      .filter(({ shared }) => shared > 0)
      .sort((a, b) => b.shared - a.shared)
      .slice(0, MOST_KNOWN)
      .map(({ memory }) => memory);
  const facts: Memory[] = [];
  for (const message of batch) facts.push(...(await factsNear(context, message)));
  const known = [...nearest(facts), ...nearest(waiting.filter(({ change }) => change.action !== 'delete'))];

  const byMessage = new Map<string | undefined, SuggestedChange[]>();
  for (const change of (await ask(batchPrompt(batch, known), known)).slice(0, MOST_SUGGESTIONS)) {
    const exact = batch.filter(({ exchange }) => holdsPhrase(exchange.typed, change.quote));
    const loose = (): Unread[] =>
      batch.filter(({ exchange }) => findQuote(change.quote, exchange.typed).sources.length > 0).slice(-1);
    for (const { key } of exact.length > 0 ? exact : loose())
      byMessage.set(key, [...(byMessage.get(key) ?? []), change]);
  }
  return byMessage;
}

export async function readByRules(
  context: ExtractionContext,
  message: Unread,
  proposer: Proposer,
  forgets: Forgets,
): Promise<void> {
  const { typed } = message.exchange;
  const intent = parseIntent(typed);
  const related = [...(await factsNear(context, message)), ...proposer.waiting];
  const suggestions: SuggestedChange[] =
    intent?.kind === 'remember'
      ? [{ action: 'add', type: intent.type, content: intent.content, quote: intent.content }]
      : extractByRules({ user: typed }, related);
  for (const suggestion of suggestions) await proposer.suggest(suggestion, message);
  const wishes = await noticeRepetition(context, message, forgets, []);
  for (const { type, content, quote = content, places } of wishes)
    await proposer.suggest({ action: 'add', type, content, quote }, message, places);
}
