import { randomUUID } from 'node:crypto';
import type { WaitingMessage } from '../../shared/chat-info.ts';
import { TacitError } from '../../shared/errors.ts';
import type { ChatOptions } from './types.ts';

const MAX_WAITING = 20;
const PREVIEW_LENGTH = 300;

/** Messages sent during a turn, oldest first, until the model's next step or the user takes them. */
export class WaitingMessages {
  readonly #options: ChatOptions;

  /** They are kept with the chat's choices, which outlast a crash. */
  constructor(options: ChatOptions) {
    this.#options = options;
  }

  get first(): WaitingMessage | undefined {
    return this.#all[0];
  }

  previews(): WaitingMessage[] {
    return this.#all.map(({ text, ...rest }) => ({ ...rest, text: text.slice(0, PREVIEW_LENGTH) }));
  }

  add(text: string, images?: string[]): void {
    if (this.#all.length >= MAX_WAITING) {
      throw new TacitError(
        'limit',
        `${MAX_WAITING} messages already wait for the next step. Wait, or stop the turn.`,
      );
    }
    this.#set([...this.#all, { id: randomUUID(), text, images }]);
  }

  /** Removes that message, or all of them, and returns them. One that the model already has is not returned. */
  take(id?: string): WaitingMessage[] {
    const taken = this.#all.filter((message) => id === undefined || message.id === id);
    this.#set(this.#all.filter((message) => !taken.includes(message)));
    return taken;
  }

  get #all(): WaitingMessage[] {
    return this.#options.choices.waiting ?? [];
  }

  #set(waiting: WaitingMessage[]): void {
    this.#options.choices.waiting = waiting.length > 0 ? waiting : undefined;
    this.#options.onStatus();
  }
}
