import type { Model } from '../model/types.ts';
import type { Models } from './models.ts';
import type { ChatTranscript } from './transcript.ts';
import type { ChatChoices } from './types.ts';

const THIS_MACHINE = /^https?:\/\/(localhost|127(\.\d+){3}|\[::1\])(:\d+)?(\/|$)/i;

/** The model that one chat talks to: the user's choice for it, or else the default. */
export class ChatModel {
  readonly #models: Models;
  readonly #choices: ChatChoices;
  readonly #transcript: ChatTranscript;

  constructor(models: Models, choices: ChatChoices, transcript: ChatTranscript) {
    this.#models = models;
    this.#choices = choices;
    this.#transcript = transcript;
  }

  /** Undefined while none is connected, and once the chat's profile has gone. */
  get current(): Model | undefined {
    const { model: choice, lastProfileId } = this.#choices;
    const defaultHasGone = !choice && lastProfileId !== undefined && !this.#models.profile(lastProfileId);
    return defaultHasGone ? undefined : this.#models.chat(choice);
  }

  /** For sending the chat. If its profile has gone, the default takes over only where nothing leaves this machine. */
  forRequest(): Model | 'refused' | undefined {
    const fallback = this.#models.profile();
    if (!this.current && fallback) {
      const gone = "This chat's model is no longer set up";
      if (!THIS_MACHINE.test(fallback.baseUrl)) {
        this.#transcript.addNotice(
          'error',
          `${gone}, so nothing was sent. Choose a model below, then retry.`,
          ['retry'],
        );
        return 'refused';
      }
      this.#choices.model = this.#choices.lastProfileId = undefined;
      this.#transcript.addNotice('info', `${gone}, so it goes on with ${fallback.model} on this machine.`);
    }
    this.#choices.lastProfileId = fallback?.id ?? this.#choices.lastProfileId;
    return this.current;
  }
}
