import { REDACTED } from '../../platform/secrets.ts';
import { parseIntent } from '../intents/parse.ts';
import { anchorDates } from '../text/dates.ts';
import { typedText } from '../text/typed-text.ts';
import type { ExtractionContext } from './context.ts';
import { exchangeOf, hasSomethingToLearn, MAX_EXCHANGE_LENGTH } from './exchange.ts';
import type { Job } from './job.ts';
import type { Turn } from './types.ts';

export function jobOf({ host, earlier }: ExtractionContext, turn: Turn): Job {
  earlier.set(turn.chatId, (turn.earlier ?? []).map(typedText).join('\n').slice(-MAX_EXCHANGE_LENGTH));
  const denial = turn.denied && `[The user wrote this as their reason for denying my call: ${turn.denied}]`;
  const exchange = exchangeOf({ ...turn, assistant: denial ?? turn.assistant });
  return {
    exchange,
    startedAt: new Date(turn.startedAt).toISOString(),
    provider: turn.provider,
    chatId: turn.chatId,
    turnId: turn.turnId,
    askFirst: host.askFirst(),
    heldSecret: exchange.typed.includes(REDACTED),
    failures: 0,
    overtakenBy: [],
  };
}

/** The stored text of a "remember…" that resembles an older fact. A model can tell whether it replaces that one. */
async function savedBesideSimilar(
  { collection, recall }: ExtractionContext,
  content: string,
  turn: Turn,
): Promise<string | undefined> {
  await collection.refresh();
  const saved = collection.findIdentical(anchorDates(content, new Date(turn.startedAt)));
  if (!saved) return undefined;
  const others = await recall.resembling(saved.content);
  return others.some(({ scope, id }) => scope === saved.scope && id !== saved.id) ? saved.content : undefined;
}

/** The job for a turn, or undefined if it has nothing to learn. The app has answered any memory request in it. */
export async function jobFor(context: ExtractionContext, turn: Turn): Promise<Job | undefined> {
  // "Forget pip, we use uv" as a denial's reason is no request.
  const intent = turn.denied ? undefined : parseIntent(turn.user);
  if (intent?.kind === 'remember' && turn.provider !== undefined) {
    const saved = await savedBesideSimilar(context, intent.content, turn);
    if (saved) return { ...jobOf(context, turn), saved };
  }
  const user = intent ? (intent.rest ?? '') : turn.user;
  const job = jobOf(context, { ...turn, user });
  if (!hasSomethingToLearn(job.exchange)) return undefined;
  if (intent?.kind !== 'forget') return job;
  // What follows "forget…" in one message is dated after that forget, or the forget would keep it out.
  const forgottenAt = (await context.forgotten.read()).after(job.startedAt).firstAt;
  return {
    ...job,
    startedAt: forgottenAt ?? job.startedAt,
    exchange: { ...job.exchange, previous: '', assistant: '' },
  };
}
