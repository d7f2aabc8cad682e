import { existsSync } from 'node:fs';
import { type ApprovalAnswer, MAX_MESSAGE_BYTES, type UserItem } from '../../shared/chat.ts';
import type { ChatInfo } from '../../shared/chat-info.ts';
import { TacitError } from '../../shared/errors.ts';
import type { ReceiptAction } from '../../shared/receipts.ts';
import type { ApprovalMode, ModelChoice } from '../../shared/settings.ts';
import { BackgroundCommands } from '../agent/background.ts';
import { ChatImages } from '../agent/images.ts';
import { ChatChanges } from './changes/chat-changes.ts';
import { Hearing } from './memory/hearing.ts';
import { actOnReceipt, typedAnswer } from './memory/receipt-actions.ts';
import { ModelTurns } from './model-turns.ts';
import type { Project } from './project.ts';
import { ChatTranscript } from './transcript.ts';
import { TurnRunner } from './turn-runner.ts';
import type { ChatChoices, ChatOptions, ChatStatus } from './types.ts';
import { WaitingMessages } from './waiting-messages.ts';
import { WorkNotes } from './work-notes.ts';

/** One chat, in the window or the terminal. It joins the parts, and checks what the user asks of them. */
export class Chat {
  readonly id: string;
  readonly project: Project;
  readonly options: ChatOptions;
  readonly choices: ChatChoices;
  readonly transcript: ChatTranscript;
  readonly images: ChatImages;
  readonly notes: WorkNotes;
  readonly hearing: Hearing;
  readonly background: BackgroundCommands;
  readonly changes?: ChatChanges;
  readonly waiting: WaitingMessages;
  readonly turns: ModelTurns;
  readonly #runner: TurnRunner;
  /** The Memory switch as it stood at this run's first message. Until then the chat follows it. */
  #memorySwitch?: boolean;
  #pausedAt = '';

  constructor(options: ChatOptions) {
    this.id = options.id;
    this.project = options.project;
    this.options = options;
    this.choices = options.choices;
    this.transcript = new ChatTranscript(options.items, options.project.host.clock, options.onItem);
    this.background = new BackgroundCommands(options.onStatus);
    this.images = options.images ?? new ChatImages();
    this.notes = new WorkNotes(this);
    this.hearing = new Hearing(this);
    this.changes = options.snapshots && new ChatChanges(options.snapshots, this.id, this.transcript);
    this.waiting = new WaitingMessages(options);
    this.turns = new ModelTurns(this, (model, signal) => this.#runner.steer(model, signal));
    this.#runner = new TurnRunner(this);
  }

  status(): ChatStatus {
    const activity = this.turns.needsApproval
      ? 'needs-approval'
      : this.#runner.isRunning
        ? 'running'
        : 'idle';
    return {
      activity,
      memory: this.memoryState(),
      mode: this.choices.mode,
      context: this.turns.context,
      background: this.background.list(),
      waiting: this.waiting.previews(),
    };
  }

  memoryState(): ChatInfo['memory'] {
    if (!(this.#memorySwitch ?? this.project.host.settings().memory)) return 'off';
    return this.choices.paused ? 'paused' : 'on';
  }

  /** From its first turn on, a chat does not follow the switch in Settings. */
  freezeMemorySwitch(): void {
    this.#memorySwitch ??= this.project.host.settings().memory;
  }

  async setMemory(on: boolean): Promise<void> {
    if (this.memoryState() === 'off') {
      if (!on) return;
      this.options.turnMemoryOn();
      if (this.#memorySwitch === false) this.#memorySwitch = true;
    }
    this.choices.paused = !on;
    this.options.onStatus();
    if (on) return;
    this.#pausedAt = this.project.host.clock().toISOString();
    this.hearing.drop();
    await (await this.project.memory()).extraction.discard(this.id);
  }

  /** Whether the chat has been paused since this message was sent. Such a turn is never mined. */
  pausedSince(message: UserItem): boolean {
    return message.at < this.#pausedAt;
  }

  setMode(mode: ApprovalMode): void {
    if (mode === 'read-only' && this.choices.mode !== mode) this.turns.withdrawQuestion();
    this.choices.mode = mode;
    this.options.onStatus();
  }

  /** A turn that is under way ends with the model that it began with. */
  setModel(choice: ModelChoice): void {
    const model = this.project.models.chat(choice);
    if (!model) throw new TacitError('not-found', 'That profile no longer exists. Choose another.');
    this.choices.model = choice;
    this.turns.context &&= { ...this.turns.context, window: model.window };
    this.options.onStatus();
  }

  /** Returns once the message is in the transcript, or waits for the next step. `idle` tells when it has been answered. */
  send(text: string, images?: string[]): void {
    this.#requireSendable(text, images);
    const question = this.transcript.items().at(-1);
    const answer = images?.length ? undefined : typedAnswer(question, text);
    if (this.#runner.isRunning) this.waiting.add(text, images);
    else if (question && answer)
      this.#runner.start(() => this.act(question.id, answer).then(() => 'completed'));
    else this.#runner.answer(text, images);
  }

  /** Goes on from an earlier message, with this text in its place. */
  edit(messageId: string, text: string, images?: string[]): void {
    this.requireReady();
    this.#requireSendable(text, images);
    this.transcript.setAsideFrom(messageId);
    this.#runner.answer(text, images);
  }

  retry(): void {
    this.requireReady();
    this.#runner.retry();
  }

  stop(): Promise<void> {
    return this.#runner.stop();
  }

  /** Stops the turn, and also the commands that outlive one. What the user said in it goes to extraction. */
  async close(): Promise<void> {
    await this.stop();
    await this.hearing.take();
    await this.background.stopAll();
  }

  idle(): Promise<void> {
    return this.#runner.idle();
  }

  /** No answer means that there is nobody to ask. */
  approve(itemId: string, answer: ApprovalAnswer | undefined): void {
    this.turns.approve(itemId, answer);
  }

  act(itemId: string, action: ReceiptAction): Promise<void> {
    return actOnReceipt(this, itemId, action);
  }

  /** Throws during a turn, and when the project's folder has gone. */
  requireReady(): void {
    this.#requireFolder();
    if (this.#runner.isRunning)
      throw new TacitError('busy', 'A reply is under way. Wait for it, or stop it.');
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
}
