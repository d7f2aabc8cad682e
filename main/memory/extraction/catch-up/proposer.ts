import { agentOf } from '../../../../shared/other-agents.ts';
import { candidatesIn } from '../../forget/find/certainty.ts';
import { sharedWords } from '../../text/key-words.ts';
import { sentencesOf } from '../../text/sentences.ts';
import { holdsAllOf } from '../../text/whole-words.ts';
import { repeats, statementKey } from '../checks/repeats.ts';
import type { ExtractionContext } from '../context.ts';
import { judge, type Snapshot } from '../judge.ts';
import { newKey } from '../records.ts';
import { wishesIn } from '../repetition/wishes.ts';
import type { SuggestedChange } from '../types.ts';
import type { Progress } from './progress.ts';
import type { Unread } from './unread.ts';
import { asEarlierProposal, type EarlierProposal, type Places, reasonOf, rivalsOf } from './waiting.ts';

type Batch = Omit<Snapshot, 'job'> & { context: ExtractionContext; progress: Progress };

const placeOf = ({ chatId, startedAt }: Unread): Places[number] => ({ chatId, at: startedAt });

/** Makes the proposals of one batch. Use it under one lock, and end with `keepNewest`. */
export class Proposer {
  waiting: EarlierProposal[];
  readonly #batch: Batch;
  /** The proposals that this batch made or said again, each with the last message that did, in that order. */
  readonly #lastSaidIn = new Map<string, Unread>();

  constructor(batch: Batch, waiting: EarlierProposal[]) {
    this.#batch = batch;
    this.waiting = waiting;
  }

  /** Adds the message to the places of each proposal that it repeats, for which a model would suggest nothing. */
  async count(message: Unread): Promise<void> {
    const { typed } = message.exchange;
    const said = new Set([...sentencesOf(typed), ...wishesIn(typed)].map(statementKey));
    for (const one of this.waiting.filter(({ textKey, quoteKey }) => said.has(textKey) || said.has(quoteKey)))
      await this.#write(one, message, [placeOf(message)]);
  }

  /** A "forget…" takes back the one earlier proposal that it names beyond doubt. Stored facts are left alone. */
  async withdraw({ forgetPhrase, startedAt }: Unread): Promise<void> {
    const holdsAll = forgetPhrase && holdsAllOf(forgetPhrase);
    if (!holdsAll) return;
    const [only, another] = this.waiting.filter((one) => one.updatedAt <= startedAt && holdsAll(one.content));
    if (!only || another) return;
    const [best] = candidatesIn(only, forgetPhrase, holdsAll);
    if (best?.memory === only && best.fit === 'exact') await this.#remove(only);
  }

  /** Puts a suggestion through extraction's checks. `places` are the times that it was said. */
  async suggest(suggestion: SuggestedChange, message: Unread, places = [placeOf(message)]): Promise<void> {
    const { context, progress } = this.#batch;
    // An accepted proposal of ours is dated by its acceptance, so its date does not make it newer than the message.
    const newer = context.collection
      .all()
      .filter(
        ({ updatedAt, chatId, content }) =>
          updatedAt > message.startedAt && !(agentOf(chatId) && progress.proposed.has(statementKey(content))),
      );
    const job = { ...message, overtakenBy: newer.map(({ version }) => version) };
    const snapshot = { ...this.#batch, job };

    const named = this.waiting.find(({ id }) => id === suggestion.id);
    if (named && named.updatedAt > message.startedAt) return;
    const verdict = await judge(context, named ? inPlaceOf(named, suggestion) : suggestion, snapshot);
    if (named && verdict.kind !== 'drop' && displaces(suggestion, named)) await this.#remove(named);
    if (verdict.kind !== 'keep' || (named && suggestion.action === 'delete')) return;

    const at = context.clock();
    const one = asEarlierProposal(newKey(at), {
      ...verdict.change,
      places,
      doubt: verdict.change.doubt ?? '',
      at: at.toISOString(),
    });
    const same = this.waiting.find(({ textKey }) => textKey === one.textKey);
    if (same || !(this.#wasDecided(one) || rivalsOf(one, newer).length > 0))
      await this.#write(same ?? one, message, places);
  }

  /** Of proposals that cannot hold together, leaves the one said last. What one message says is all meant. */
  async keepNewest(): Promise<void> {
    const all = this.waiting;
    for (const [id, message] of [...this.#lastSaidIn].reverse()) {
      const one = this.waiting.find((other) => other.id === id);
      if (!one) continue;
      const target = one.change.target?.id;
      const rivals = [
        ...rivalsOf(one, all),
        ...all.filter(({ change }) => target && change.target?.id === target),
      ].filter((other) => this.waiting.includes(other) && this.#lastSaidIn.get(other.id) !== message);
      const isOutdated = rivals.some(({ updatedAt }) => updatedAt > one.updatedAt);
      for (const older of isOutdated ? [one] : rivals) await this.#remove(older);
    }
  }

  /** Whether the user has accepted or rejected it before. The quote counts too, as a model's wording varies. */
  #wasDecided({ textKey, quoteKey }: EarlierProposal): boolean {
    const { proposed } = this.#batch.progress;
    return (
      proposed.has(textKey) ||
      (proposed.has(quoteKey) && !this.waiting.some((other) => other.quoteKey === quoteKey))
    );
  }

  async #write({ id, change }: EarlierProposal, message: Unread, added: Places): Promise<void> {
    const { context, progress } = this.#batch;
    const byKey = new Map(
      [...change.places, ...added].map((place) => [`${place.at} ${place.chatId}`, place]),
    );
    const places = [...byKey.values()].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    const one = asEarlierProposal(id, { ...change, places, doubt: reasonOf(places, change.doubt) });
    await context.proposals.write(id, one.change);
    this.waiting = [...this.waiting.filter((other) => other.id !== id), one];
    this.#lastSaidIn.delete(id);
    this.#lastSaidIn.set(id, message);
    for (const key of [one.textKey, one.quoteKey]) progress.proposed.add(key);
  }

  /** The user never decided on it, so it may be proposed again if they go back to it. */
  async #remove(one: EarlierProposal): Promise<void> {
    const { context, progress } = this.#batch;
    await context.proposals.remove(one.id);
    this.waiting = this.waiting.filter((other) => other !== one);
    for (const key of [one.textKey, one.quoteKey]) progress.proposed.delete(key);
  }
}

/** A change to a proposal is checked as a change to whatever that proposal would change. */
function inPlaceOf({ change: { target } }: EarlierProposal, suggestion: SuggestedChange): SuggestedChange {
  const content = suggestion.content || suggestion.quote;
  return { ...suggestion, action: target ? 'update' : 'add', id: target?.id, content };
}

/** The model's word that a message changes a proposal counts only if the two have a word in common. */
function displaces({ action, content, quote }: SuggestedChange, named: EarlierProposal): boolean {
  const isMentioned = sharedWords(named.content, `${quote}\n${content}`).length > 0;
  return isMentioned && (action === 'delete' || !repeats(content, named.content));
}
