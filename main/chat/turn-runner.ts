import { messageOf, TacitError } from '../../shared/errors.ts';
import type { TurnEnd } from '../agent/types.ts';
import type { Model } from '../model/types.ts';
import { type Accepted, accept, converse } from './answers.ts';
import type { Chat } from './chat.ts';
import { fitsInsideTurn } from './commands.ts';

/** Runs a chat's turns one at a time, and brings in the messages that were sent meanwhile. */
export class TurnRunner {
  readonly #chat: Chat;
  #running?: { stop: AbortController; done: Promise<void> };

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  get isRunning(): boolean {
    return this.#running !== undefined;
  }

  /** Throws if the message cannot be stored. */
  answer(text: string, images?: string[]): void {
    this.#answer(accept(this.#chat, text, { images }));
  }

  retry(): void {
    const { transcript } = this.#chat;
    const message = transcript.lastTurn().at(-1);
    if (!message) throw new TacitError('not-found', 'There is no turn to retry.');
    // Only a new message can tell the model that the turn's edits were undone, or are back.
    if (message.attachments && transcript.undoNote()) this.answer('Go on.');
    else this.start((signal) => converse(this.#chat, message, signal));
  }

  start(work: (signal: AbortSignal) => Promise<TurnEnd>): void {
    this.#chat.freezeMemorySwitch();
    const stop = new AbortController();
    let outcome: TurnEnd = 'failed';
    const done = work(stop.signal)
      .then((end) => {
        this.#running = undefined;
        // After Stop or a failure, what waits is left for the user to take back.
        const next = end === 'completed' && !stop.signal.aborted ? this.#acceptWaiting(false) : undefined;
        if (next) this.#answer(next);
        outcome = end;
      })
      .catch((error: unknown) => this.#showFailure(error))
      .finally(() => {
        if (this.#running?.stop === stop) this.#running = undefined;
        this.#chat.options.onStatus();
        if (!this.#running) this.#chat.options.onIdle?.(stop.signal.aborted ? 'stopped' : outcome);
      });
    this.#running = { stop, done };
    this.#chat.options.onStatus();
  }

  /** Moves the waiting messages into the turn that is under way. Resolves to whether there were any. */
  async steer(model: Model, signal: AbortSignal): Promise<boolean> {
    const next = signal.aborted ? undefined : this.#acceptWaiting(true);
    if (!next) return false;
    await next.answerByApp(signal).catch((error: unknown) => this.#showFailure(error));
    if (next.message.forModel !== '') {
      this.#chat.hearing.expect([next.message], model);
      await this.#chat.turns.attach(next.message, model);
    }
    await this.steer(model, signal);
    return true;
  }

  stop(): Promise<void> {
    this.#running?.stop.abort();
    return this.idle();
  }

  async idle(): Promise<void> {
    while (this.#running) await this.#running.done;
  }

  #answer({ message, answerByApp }: Accepted): void {
    this.start(async (signal) => {
      await answerByApp(signal);
      return message.forModel === '' ? 'completed' : converse(this.#chat, message, signal);
    });
  }

  /** A message stops waiting only once the transcript has stored it. */
  #acceptWaiting(steering: boolean): Accepted | undefined {
    const { waiting } = this.#chat;
    const { first } = waiting;
    if (!first || (steering && !fitsInsideTurn(first.text))) return undefined;
    const accepted = accept(this.#chat, first.text, {
      images: first.images,
      ...(steering && { steering }),
    });
    waiting.take(first.id);
    return accepted;
  }

  #showFailure(error: unknown): void {
    this.#chat.transcript.addNotice('error', messageOf(error));
  }
}
