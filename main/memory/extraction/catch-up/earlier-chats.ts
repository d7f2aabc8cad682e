import { setImmediate } from 'node:timers/promises';
import { TacitError } from '../../../../shared/errors.ts';
import { estimateTokens } from '../../../../shared/tokens.ts';
import type { Forgets } from '../../forget/keep-out/records.ts';
import { withoutForgotten } from '../../forget/keep-out/waiting.ts';
import { askerFor } from '../ask-model.ts';
import type { ExtractionContext } from '../context.ts';
import { openProgress } from './progress.ts';
import { Proposer } from './proposer.ts';
import { askAbout, batchPrompt, readByRules } from './suggest.ts';
import type { EarlierChats, ReadOptions } from './types.ts';
import { batchesOf, hasTypedWords, type Unread, unreadOf } from './unread.ts';
import { type EarlierProposal, readWaiting } from './waiting.ts';

/** One batch that the model keeps failing on must not hold up the rest. A model that is down must not get them all. */
const MOST_FAILURES_IN_A_ROW = 2;

function lessForgotten(batch: readonly Unread[], forgets: Forgets): Unread[] {
  return batch.map((message) => withoutForgotten(message, forgets));
}

/** Resolves to the proposals that wait afterwards. The batch is marked as read last, in case of a crash. */
async function readBatch(
  context: ExtractionContext,
  batch: Unread[],
  { model, signal }: ReadOptions,
): Promise<EarlierProposal[]> {
  const { collection, personal, forgotten, host } = context;
  await Promise.all([collection.refresh(), personal.refresh()]);
  const seen = collection.all();
  const sent = lessForgotten(batch, await forgotten.read()).filter(hasTypedWords);
  const suggested =
    model && sent.length > 0
      ? await askAbout(context, sent, await readWaiting(context), askerFor(host, model, signal))
      : undefined;
  const instructions = await host.instructions();

  return collection.write(async () => {
    const [progress, forgets] = [await openProgress(context), await forgotten.read()];
    const snapshot = { context, progress, seen, instructions, forgets, source: 'extracted' } as const;
    const proposer = new Proposer(snapshot, await readWaiting(context));
    for (const message of lessForgotten(batch, forgets)) {
      await proposer.withdraw(message);
      if (!hasTypedWords(message)) continue;
      await proposer.count(message);
      for (const suggestion of suggested?.get(message.key) ?? []) await proposer.suggest(suggestion, message);
      if (!model) await readByRules(context, message, proposer, forgets);
      await setImmediate();
    }
    await proposer.keepNewest();
    for (const { key } of batch) progress.read.add(key);
    await progress.save();
    return proposer.waiting;
  });
}

async function readAll(
  context: ExtractionContext,
  batches: AsyncIterable<Unread[]>,
  options: ReadOptions,
): Promise<void> {
  const before = new Set(await context.proposals.keys());
  const failures: unknown[] = [];
  let [read, inARow] = [0, 0];
  for await (const batch of batches) {
    options.signal.throwIfAborted();
    try {
      const waiting = await readBatch(context, batch, options);
      [read, inARow] = [read + batch.filter(hasTypedWords).length, 0];
      options.onProgress(read, waiting.filter(({ id }) => !before.has(id)).length);
    } catch (error) {
      failures.push(error);
      if (++inARow === MOST_FAILURES_IN_A_ROW) break;
    }
  }
  if (failures.length > 0) throw failures.at(-1);
}

export function openEarlierChats(context: ExtractionContext): EarlierChats {
  return {
    async measure(messages) {
      const chatIds = new Set<string>();
      const size = { messages: 0, tokens: 0 };
      const overhead = estimateTokens(batchPrompt([], []));
      for await (const entries of batchesOf(unreadOf(context, messages))) {
        const batch = entries.filter(hasTypedWords);
        if (batch.length === 0) continue;
        size.messages += batch.length;
        size.tokens += overhead + estimateTokens(batch.map(({ exchange }) => exchange.typed).join('\n'));
        for (const { chatId } of batch) chatIds.add(chatId);
      }
      return { ...size, chatIds: [...chatIds] };
    },
    async read(messages, options) {
      const release = await context.collection.state.claim('catch-up');
      if (!release)
        throw new TacitError(
          'conflict',
          'Another Tacit is catching up in this project. Wait for it, or stop it.',
        );
      await readAll(context, batchesOf(unreadOf(context, messages)), options).finally(release);
    },
  };
}
