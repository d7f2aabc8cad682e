import { existsSync } from 'node:fs';
import {
  type ApprovalAnswer,
  type ChatInfo,
  MAX_MESSAGE_BYTES,
  type ReceiptAction,
  type UserItem,
} from '../../shared/chat.ts';
import { messageOf, TacitError } from '../../shared/errors.ts';
import type { ApprovalMode, ModelChoice } from '../../shared/settings.ts';
import { BackgroundCommands } from '../agent/background.ts';
import { ChatImages } from '../agent/images.ts';
import type { TurnEnd } from '../agent/types.ts';
import type { Model } from '../model/types.ts';
import { type Accepted, Answers } from './answers.ts';
import { ChatChanges } from './changes/chat-changes.ts';
import { ChatModel } from './chat-model.ts';
import { fitsInsideTurn } from './commands.ts';
import { Hearing } from './memory/hearing.ts';
import { actOnReceipt, typedAnswer } from './memory/receipt-actions.ts';
import { ModelTurns } from './model-turns.ts';
import type { Project } from './project.ts';
import { ChatTranscript } from './transcript.ts';
import type { ChatContext, ChatOptions, ChatStatus } from './types.ts';
import { WaitingMessages } from './waiting-messages.ts';
import { WorkNotes } from './work-notes.ts';

/** One chat, in the window or the terminal. It runs one turn at a time, and holds the messages sent meanwhile. */
export class Chat implements ChatContext {
  readonly id: string;
  readonly project: Project;
  readonly transcript: ChatTranscript;
  readonly images: ChatImages;
  readonly model: ChatModel;
  readonly notes: WorkNotes;
  readonly hearing: Hearing;
  readonly background: BackgroundCommands;
  readonly changes?: ChatChanges;
  readonly waiting: WaitingMessages;
  readonly #answers: Answers;
  readonly #options: ChatOptions;
  readonly #turns: ModelTurns;
  /** The Memory switch as it stood at this run's first message. Until then the chat follows it. */
  #memorySwitch?: boolean;
  #pausedAt = '';
  #running?: { stop: AbortController; done: Promise<void> };

  constructor(options: ChatOptions) {
    this.id = options.id;
    this.project = options.project;
    this.#options = options;
    this.transcript = new ChatTranscript(options.items, options.project.host.clock, options.onItem);
    this.background = new BackgroundCommands(options.onBackground);
    this.images = options.images ?? new ChatImages();
    this.model = new ChatModel(options.project.models, options.choices, this.transcript);
    this.notes = new WorkNotes(this);
    this.hearing = new Hearing(this, options);
    this.changes = options.snapshots && new ChatChanges(options.snapshots, this.id, this.transcript);
    this.waiting = new WaitingMessages(options.choices, options.onStatus);
    this.#turns = new ModelTurns(this, options, (model, signal) => this.#steer(model, signal));
    this.#answers = new Answers(this, this.#turns);
  }

  status(): ChatStatus {
    const activity = this.#turns.needsApproval ? 'needs-approval' : this.#running ? 'running' : 'idle';
    return {
      activity,
      memory: this.memoryState(),
      mode: this.#options.choices.mode,
      context: this.#turns.context,
      background: this.background.list(),
      waiting: this.waiting.previews(),
    };
  }

  memoryState(): ChatInfo['memory'] {
    if (!(this.#memorySwitch ?? this.project.host.settings().memory)) return 'off';
    return this.#options.choices.paused ? 'paused' : 'on';
  }

  async setMemory(on: boolean): Promise<void> {
    if (this.memoryState() === 'off') {
      if (!on) return;
      this.#options.turnMemoryOn();
      if (this.#memorySwitch === false) this.#memorySwitch = true;
    }
    this.#options.choices.paused = !on;
    this.#options.onStatus();
    if (on) return;
    this.#pausedAt = this.project.host.clock().toISOString();
    this.hearing.drop();
    await (await this.project.memory()).extraction.discard(this.id);
  }

  pausedSince(message: UserItem): boolean {
    return message.at < this.#pausedAt;
  }

  setMode(mode: ApprovalMode): void {
    if (mode === 'read-only' && this.#options.choices.mode !== mode) this.#turns.withdrawQuestion();
    this.#options.choices.mode = mode;
    this.#options.onStatus();
  }

  /** A turn that is under way ends with the model that it began with. */
  setModel(choice: ModelChoice): void {
    const model = this.project.models.chat(choice);
    if (!model) throw new TacitError('not-found', 'That profile no longer exists. Choose another.');
    this.#options.choices.model = choice;
    this.#turns.context &&= { ...this.#turns.context, window: model.window };
    this.#options.onStatus();
  }

  /** Returns once the message is in the transcript, or waits for the next step. `idle` tells when it has been answered. */
  send(text: string, images?: string[]): void {
    this.#requireSendable(text, images);
    const question = this.transcript.items().at(-1);
    const answer = images?.length ? undefined : typedAnswer(question, text);
    if (this.#running) this.waiting.add(text, images);
    else if (question && answer) this.#start(() => this.act(question.id, answer).then(() => 'completed'));
    else this.#answer(this.#answers.accept(text, { images }));
  }

  /** Goes on from an earlier message, with this text in its place. */
  edit(messageId: string, text: string, images?: string[]): void {
    this.requireReady();
    this.#requireSendable(text, images);
    this.transcript.setAsideFrom(messageId);
    this.#answer(this.#answers.accept(text, { images }));
  }

  retry(): void {
    this.requireReady();
    const message = this.transcript.lastTurn().at(-1);
    if (!message) throw new TacitError('not-found', 'There is no turn to retry.');
    this.#start((signal) => this.#answers.converse(message, signal));
  }

  async stop(): Promise<void> {
    this.#running?.stop.abort();
    await this.idle();
  }

  /** Stops the turn, and also the commands that outlive one. What the user said in it goes to extraction. */
  async close(): Promise<void> {
    await this.stop();
    await this.hearing.take();
    await this.background.stopAll();
  }

  async idle(): Promise<void> {
    while (this.#running) await this.#running.done;
  }

  /** No answer means that there is nobody to ask. */
  approve(itemId: string, answer: ApprovalAnswer | undefined): void {
    this.#turns.approve(itemId, answer);
  }

  act(itemId: string, action: ReceiptAction): Promise<void> {
    return actOnReceipt(this, itemId, action);
  }

  /** Throws during a turn, and when the project's folder has gone. */
  requireReady(): void {
    this.#requireFolder();
    if (this.#running) throw new TacitError('busy', 'A reply is under way. Wait for it, or stop it.');
  }

  #requireFolder(): void {
    const { folder } = this.project;
    if (existsSync(folder)) return;
    throw new TacitError('not-found', `${folder} is gone. Open the folder where it is now, and relink it.`);
  }

  #requireSendable(text: string, images: string[] = []): void {
    this.#requireFolder();
    if (!text.trim() && images.length === 0)
      throw new TacitError('invalid-argument', 'The message is empty.');
    if (Buffer.byteLength(text) > MAX_MESSAGE_BYTES) {
      throw new TacitError(
        'limit',
        'A message can be 1 MB at most. Put the text in a file and mention it with @.',
      );
    }
  }

  #answer({ message, answerByApp }: Accepted): void {
    this.#start(async (signal) => {
      await answerByApp(signal);
      return message.forModel === '' ? 'completed' : this.#answers.converse(message, signal);
    });
  }

  /** A message stops waiting only once the transcript has stored it. */
  #acceptWaiting(steering: boolean): Accepted | undefined {
    const { first } = this.waiting;
    if (!first || (steering && !fitsInsideTurn(first.text))) return undefined;
    const accepted = this.#answers.accept(first.text, {
      images: first.images,
      ...(steering && { steering }),
    });
    this.waiting.take(first.id);
    return accepted;
  }

  async #steer(model: Model, signal: AbortSignal): Promise<void> {
    for (let next = this.#acceptWaiting(true); next; next = this.#acceptWaiting(true)) {
      await next.answerByApp(signal).catch((error: unknown) => this.#showFailure(error));
      if (next.message.forModel === '') continue;
      this.hearing.expect([next.message], model);
      await this.#turns.attach(next.message, model);
    }
  }

  #start(work: (signal: AbortSignal) => Promise<TurnEnd>): void {
    this.#memorySwitch ??= this.project.host.settings().memory;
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
        this.#options.onStatus();
        if (!this.#running) this.#options.onIdle?.(stop.signal.aborted ? 'stopped' : outcome);
      });
    this.#running = { stop, done };
    this.#options.onStatus();
  }

  #showFailure(error: unknown): void {
    this.transcript.addNotice('error', messageOf(error));
  }
}
