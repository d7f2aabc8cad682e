import {
  type ApprovalAnswer,
  type ChatInfo,
  MAX_MESSAGE_BYTES,
  type ReceiptAction,
  type UserItem,
} from '../../shared/chat.ts';
import { messageOf, TacitError } from '../../shared/errors.ts';
import { refOf } from '../../shared/memory.ts';
import type { ApprovalMode } from '../../shared/settings.ts';
import { BackgroundCommands } from '../agent/background.ts';
import type { Intent } from '../memory/intents/types.ts';
import { parseIntent } from '../memory/open.ts';
import type { Model } from '../model/types.ts';
import { findSecret, redactSecrets } from '../platform/secrets.ts';
import { type Command, learn, parseCommand, switchMemory } from './commands.ts';
import { queueExtraction } from './memory/exchange.ts';
import { actOnReceipt, typedAnswer } from './memory/receipt-actions.ts';
import { answerRequest } from './memory/requests.ts';
import { ModelTurns } from './model-turns.ts';
import type { Project } from './project.ts';
import { ChatTranscript } from './transcript.ts';
import type { ChatContext, ChatOptions, ChatStatus } from './types.ts';
import { WorkNotes } from './work-notes.ts';

const MAX_SHOWN_WITHOUT_MODEL = 5;

/** One chat, in the window or the terminal. It routes each message, and runs one turn at a time. */
export class Chat implements ChatContext {
  readonly id: string;
  readonly project: Project;
  readonly transcript: ChatTranscript;
  readonly notes: WorkNotes;
  readonly background: BackgroundCommands;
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
    this.notes = new WorkNotes(this);
    this.#turns = new ModelTurns(this, options, this.notes);
  }

  status(): ChatStatus {
    const activity = this.#turns.needsApproval ? 'needs-approval' : this.#running ? 'running' : 'idle';
    return {
      activity,
      memory: this.memoryState(),
      mode: this.#options.choices.mode,
      context: this.#turns.context,
      background: this.background.list(),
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
    await (await this.project.memory()).extraction.discard(this.id);
  }

  pausedSince(message: UserItem): boolean {
    return message.at < this.#pausedAt;
  }

  setMode(mode: ApprovalMode): void {
    this.#options.choices.mode = mode;
    this.#options.onStatus();
  }

  /** Returns once the message is in the transcript. `idle` tells when it has been answered. */
  send(text: string): void {
    this.#requireIdle();
    if (!text.trim()) throw new TacitError('invalid-argument', 'The message is empty.');
    if (Buffer.byteLength(text) > MAX_MESSAGE_BYTES) {
      throw new TacitError(
        'limit',
        'A message can be 1 MB at most. Put the text in a file and mention it with @.',
      );
    }
    const question = this.transcript.items().at(-1);
    const answer = typedAnswer(question, text);
    if (question && answer) this.#start(() => this.act(question.id, answer));
    else this.#route(text);
  }

  #route(text: string): void {
    const command = parseCommand(text);
    const intent = command ? undefined : parseIntent(text);
    const forModel = command ? '' : intent && (('rest' in intent && intent.rest) || '');
    const secret = intent?.kind === 'remember' ? findSecret(intent.content) : undefined;
    const message = this.transcript.addUser({ text: secret ? redactSecrets(text) : text, forModel });
    this.#memorySwitch ??= this.project.host.settings().memory;

    this.#start(async (signal) => {
      if (command) return this.#obey(command, message, signal);
      if (secret)
        this.transcript.addNotice('error', `Not saved: that holds ${secret}. Say where it is kept instead.`);
      else if (intent) await this.#answerRequest(intent, message);
      if (forModel !== '') await this.#converse(message, signal);
    });
  }

  retry(): void {
    this.#requireIdle();
    const message = this.transcript.lastUser();
    if (!message || message.forModel === '') throw new TacitError('not-found', 'There is no turn to retry.');
    this.#memorySwitch ??= this.project.host.settings().memory;
    this.#start((signal) => this.#converse(message, signal));
  }

  async stop(): Promise<void> {
    this.#running?.stop.abort();
    await this.idle();
  }

  /** Stops the turn, and also the commands that outlive one. */
  async close(): Promise<void> {
    await this.stop();
    await this.background.stopAll();
  }

  async idle(): Promise<void> {
    await this.#running?.done;
  }

  /** No answer means that there is nobody to ask. */
  approve(itemId: string, answer: ApprovalAnswer | undefined): void {
    this.#turns.approve(itemId, answer);
  }

  act(itemId: string, action: ReceiptAction): Promise<void> {
    return actOnReceipt(this, itemId, action);
  }

  #requireIdle(): void {
    if (this.#running) throw new TacitError('busy', 'A reply is under way. Wait for it, or stop it.');
  }

  #start(work: (signal: AbortSignal) => Promise<void>): void {
    const stop = new AbortController();
    const done = work(stop.signal)
      .catch((error: unknown) => this.transcript.addNotice('error', messageOf(error)))
      .finally(() => {
        this.#running = undefined;
        this.#options.onStatus();
      });
    this.#running = { stop, done };
    this.#options.onStatus();
  }

  async #obey(command: Command, message: UserItem, signal: AbortSignal): Promise<void> {
    if (command.name === 'memory') return switchMemory(this, command.on);
    if (command.name === 'learn') return learn(this, command.words, message);
    const model = this.project.models.chat();
    if (model) await this.#turns.compact(model, signal);
    else this.transcript.addNotice('info', 'Summarising needs a model.', ['open-models']);
  }

  async #answerRequest(intent: Intent, message: UserItem): Promise<void> {
    try {
      const receipt = await answerRequest(this, intent, message);
      this.transcript.addReceipt(message.id, receipt);
      // When it resembles a stored memory, a model can settle whether it replaces that one.
      const model = this.project.models.chat();
      const unsettled = receipt.type === 'changes' && receipt.similar?.length && !message.forModel;
      if (unsettled && this.project.models.extractorFor(model)) await this.#extract(message, model);
    } catch (error) {
      const verdict = intent.kind === 'remember' ? 'Not saved. ' : '';
      this.transcript.addNotice('error', verdict + messageOf(error));
    }
  }

  async #converse(message: UserItem, signal: AbortSignal): Promise<void> {
    // A retried message has its attachments already, and `given` only if it was first sent with memory.
    const sentWithoutMemory = message.attachments !== undefined && message.given === undefined;
    const memoryWasOn = this.memoryState() === 'on' && !sentWithoutMemory;
    const model = this.project.models.chat();
    const end = model ? await this.#turns.answer(model, signal) : await this.#answerWithoutModel(message);
    if (end === 'completed' && memoryWasOn) await this.#extract(message, model);
    await this.notes.endTurn();
  }

  async #answerWithoutModel(message: UserItem): Promise<'completed'> {
    const engine = this.memoryState() === 'on' ? await this.project.memory() : undefined;
    await engine?.refresh();
    const found =
      (await engine?.recall.search(message.forModel ?? message.text, MAX_SHOWN_WITHOUT_MODEL)) ?? [];
    // It has had its answer, so a model that is connected later is not asked to give another.
    this.transcript.put({ ...message, forModel: '' });
    this.transcript.addReceipt(message.id, {
      type: 'no-model',
      refs: found.map(refOf),
      memoryOn: Boolean(engine),
    });
    return 'completed';
  }

  async #extract(message: UserItem, model: Model | undefined): Promise<void> {
    if (this.pausedSince(message)) return;
    await queueExtraction(this, message, model).catch((error: unknown) =>
      this.transcript.showExtraction(message.id, { state: 'failed', reason: messageOf(error) }),
    );
  }
}
