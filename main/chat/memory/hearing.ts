import type { UserItem } from '../../../shared/chat.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { Turn } from '../../memory/extraction/types.ts';
import { parseIntent } from '../../memory/requests.ts';
import type { Model } from '../../model/types.ts';
import { createQueue } from '../../platform/queue.ts';
import type { Chat } from '../chat.ts';
import { currentModel } from '../chat-model.ts';
import { exchangesOf } from './exchange.ts';

/**
 * Gives extraction all that the user types in a chat, once. What is still owed is noted on the message itself,
 * so the note outlasts a crash, and goes with a message that an edit sets aside.
 */
export class Hearing {
  readonly #chat: Chat;
  readonly #inOrder = createQueue();

  constructor(chat: Chat) {
    this.#chat = chat;
  }

  get isOwed(): boolean {
    return this.#owed().length > 0;
  }

  /** Notes messages as they go to a model. Whenever they are taken, they go to the extractor of this moment. */
  expect(messages: UserItem[], model: Model | undefined): void {
    const { project, transcript } = this.#chat;
    const provider = project.models.extractorFor(model);
    for (const { id, attachments, given, withoutMemory } of messages) {
      // On Retry, a message has its attachments, and `given` only if memory was on the first time.
      const isOpen = this.#chat.memoryState() === 'on' && !withoutMemory && (!attachments || given);
      transcript.amend(id, isOpen ? { unheard: { provider } } : { withoutMemory: true });
    }
    this.#noteOwed();
  }

  /** Gives up what is owed, when the chat is paused or deleted. */
  drop(): void {
    for (const { id } of this.#owed())
      this.#chat.transcript.amend(id, { unheard: undefined, withoutMemory: true });
    this.#noteOwed();
  }

  /** Queues what is owed. Call it when a turn has completed, or when one that did not will not go on. */
  take(): Promise<void> {
    return this.#inOrder(async () => {
      for (const message of this.#owed()) {
        const said = exchangesOf(this.#chat, message);
        for (const turn of said.slice(message.heard)) await this.#queue(turn, message.unheard?.provider);
        this.#chat.transcript.amend(message.id, { unheard: undefined, heard: said.length });
      }
      this.#noteOwed();
    });
  }

  /** Queues a memory request that the app has answered, and that went to no model. */
  async takeRequest(message: UserItem, model: Model | undefined): Promise<void> {
    if (this.#chat.pausedSince(message)) return;
    await this.#queue(exchangesOf(this.#chat, message)[0], this.#chat.project.models.extractorFor(model));
  }

  async #queue(turn: Turn, provider: string | undefined): Promise<void> {
    const { project, transcript } = this.#chat;
    const wanted = (): boolean =>
      this.#chat.memoryState() === 'on' && project.host.settings().saveMode !== 'when-told';
    if (!turn.user.trim() || !wanted()) return;
    try {
      const { extraction } = await project.memory();
      // The chat may have been paused while memory opened.
      if (!wanted()) return;
      const request = turn.denied ? parseIntent(turn.user) : undefined;
      // A "remember…" in a denial's reason needs no extractor, as in a message.
      if (request?.kind === 'remember') {
        const { content } = request;
        const change = await extraction.suggest(
          { action: 'add', type: 'feedback', content, quote: content },
          turn,
        );
        transcript.showExtraction(turn.turnId ?? '', {
          state: 'done',
          changes: [change],
          secretSkipped: false,
        });
      } else await extraction.enqueue({ ...turn, provider });
      // With no model only the on-device rules can run. They take a moment, and the next message should find their facts.
      if (!currentModel(this.#chat)) await extraction.idle();
    } catch (error) {
      transcript.showExtraction(turn.turnId ?? '', { state: 'failed', reason: messageOf(error) });
    }
  }

  #owed(): UserItem[] {
    return this.#chat.transcript
      .items()
      .flatMap((item) => (item.kind === 'user' && item.unheard ? item : []));
  }

  #noteOwed(): void {
    const { choices, onStatus } = this.#chat.options;
    if (this.isOwed === Boolean(choices.unheard)) return;
    choices.unheard = this.isOwed || undefined;
    onStatus();
  }
}
