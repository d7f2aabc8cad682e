import type { Memory } from '../../../../shared/memory.ts';
import { agentOf } from '../../../../shared/other-agents.ts';
import { sharedWords } from '../../text/key-words.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { repeats } from '../checks/repeats.ts';
import type { ExtractionContext } from '../context.ts';
import { ASKED_FIRST, type CheckedChange } from '../job.ts';
import { judge, type Snapshot, toCheckedChange } from '../judge.ts';
import { newKey } from '../records.ts';
import { wishesIn } from '../repetition/wishes.ts';
import type { SuggestedChange } from '../types.ts';
import type { Progress } from './progress.ts';
import type { Unread } from './unread.ts';
import { asWaiting, type Places, reasonOf, rivalsOf, statementOf, type Waiting } from './waiting.ts';

export const placeOf = ({ chatId, startedAt }: Unread): Places[number] => ({ chatId, at: startedAt });

/** Makes the proposals of one batch. Use it under one lock. */
export class Proposer {
  waiting: Waiting[];
  readonly #context: ExtractionContext;
  readonly #progress: Progress;
  readonly #snapshot: Omit<Snapshot, 'job'>;

  constructor(
    context: ExtractionContext,
    progress: Progress,
    waiting: Waiting[],
    snapshot: Omit<Snapshot, 'job'>,
  ) {
    this.#context = context;
    this.#progress = progress;
    this.waiting = waiting;
    this.#snapshot = snapshot;
  }

  /** Counts a message for each proposal that it says again. A model passes over what it is shown as known. */
  async count(message: Unread): Promise<void> {
    const { typed } = message.exchange;
    const said = new Set([...sentencesOf(typed), ...wishesIn(typed)].map(statementOf));
    for (const one of this.waiting.filter(({ statement, quoted }) => said.has(statement) || said.has(quoted)))
      await this.#addPlaces(one, [placeOf(message)]);
  }

  /** Puts a suggestion through extraction's checks. `places` are the times that it was said. */
  async suggest(suggestion: SuggestedChange, message: Unread, places = [placeOf(message)]): Promise<void> {
    const context = this.#context;
    // What came from catching up was said long before the day that it was accepted.
    const newer = context.collection
      .all()
      .filter(({ updatedAt }) => updatedAt > message.startedAt)
      .filter(
        ({ content, chatId }) => !(agentOf(chatId) && this.#progress.proposed.has(statementOf(content))),
      );
    const snapshot = {
      ...this.#snapshot,
      job: { ...message, overtakenBy: newer.map(({ version }) => version) },
    };

    const named = this.waiting.find(({ id }) => id === suggestion.id);
    const isWithdrawal = suggestion.action === 'delete';
    const storedId = named?.change.target?.id;
    // A change to a proposal is checked as a change to what that proposal would change.
    const asked: SuggestedChange = named
      ? {
          ...suggestion,
          action: storedId ? 'update' : 'add',
          id: storedId,
          content: suggestion.content || suggestion.quote,
        }
      : suggestion;
    const { verdict, target } = await judge(context, asked, snapshot);
    if (named && named.updatedAt <= message.startedAt && verdict.kind !== 'drop') {
      const isMentioned = sharedWords(named.content, `${suggestion.quote}\n${suggestion.content}`).length > 0;
      if (isMentioned && (isWithdrawal || !repeats(suggestion.content, named.content)))
        await this.#remove(named);
    }
    if (verdict.kind !== 'keep' || (named && (isWithdrawal || named.updatedAt > message.startedAt))) return;
    const change = toCheckedChange(context, verdict, target, snapshot);
    if (change) await this.#propose({ ...change, places }, newer);
  }

  async #propose(change: CheckedChange & { places: Places }, newerFacts: readonly Memory[]): Promise<void> {
    const { proposals, clock } = this.#context;
    const doubt = reasonOf(change.places, change.doubt === ASKED_FIRST ? undefined : change.doubt);
    const one = asWaiting(newKey(clock()), { ...change, doubt, at: clock().toISOString() });
    const same = this.waiting.find(({ statement }) => statement === one.statement);
    if (same) return this.#addPlaces(same, change.places);
    // It was decided on, in these words or in another model's.
    const { proposed } = this.#progress;
    const isQuoteSettled =
      proposed.has(one.quoted) && !this.waiting.some(({ quoted }) => quoted === one.quoted);
    if (proposed.has(one.statement) || isQuoteSettled) return;

    const rivals = new Set([
      ...rivalsOf(one, this.waiting),
      ...this.waiting.filter((other) => change.target && other.change.target?.id === change.target.id),
    ]);
    if (
      rivalsOf(one, newerFacts).length > 0 ||
      [...rivals].some(({ updatedAt }) => updatedAt > one.updatedAt)
    )
      return;
    await proposals.write(one.id, one.change);
    for (const rival of rivals) await this.#remove(rival);
    this.waiting.push(one);
    for (const statement of [one.statement, one.quoted]) proposed.add(statement);
  }

  async #addPlaces(one: Waiting, added: Places): Promise<void> {
    const byKey = new Map(
      [...one.change.places, ...added].map((place) => [`${place.at} ${place.chatId}`, place]),
    );
    const places = [...byKey.values()].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    if (places.length === one.change.places.length) return;
    const counted = asWaiting(one.id, { ...one.change, places, doubt: reasonOf(places, one.change.doubt) });
    await this.#context.proposals.write(one.id, counted.change);
    this.waiting = this.waiting.map((other) => (other === one ? counted : other));
  }

  /** The user never decided on it, so it may be proposed again if they go back to it. */
  async #remove(one: Waiting): Promise<void> {
    await this.#context.proposals.remove(one.id);
    this.waiting = this.waiting.filter((other) => other !== one);
    for (const statement of [one.statement, one.quoted]) this.#progress.proposed.delete(statement);
  }
}
