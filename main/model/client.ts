import { presetById } from '../../shared/presets.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import { windowOf } from './catalog.ts';
import { addressOf } from './endpoint.ts';
import { ModelError } from './errors.ts';
import { SILENT_MINUTES, withIdleTimer, withRetries } from './patience.ts';
import { Sender } from './sender.ts';
import type { Connection, Model, ModelHost } from './types.ts';

/** Generous, because thinking counts against the cap. */
const MAX_COMPLETION_TOKENS = 8_000;
const MIN_COMPLETION_TOKENS = 512;
/** More than one, because Ollama and LM Studio know the window only once a request has loaded the model. */
const WINDOW_QUESTIONS = 3;

/** Makes no request and checks nothing yet. What it learns about the server lasts as long as the model does. */
export function connectModel(connection: Connection, host: ModelHost = {}): Model {
  const { model } = connection;
  const sender = new Sender(connection, host);
  const silentMinutes = SILENT_MINUTES[presetById(connection.preset).needsKey ? 'hosted' : 'local'];
  let { window } = connection;
  let questionsLeft = connection.autoWindow ? WINDOW_QUESTIONS : 0;

  return {
    name: model,
    provider: `${model} at ${addressOf(connection.baseUrl) ?? 'no address'}`,
    get window() {
      return window;
    },

    async learnWindow(signal) {
      if (questionsLeft <= 0) return;
      const told = await windowOf(connection, host, signal);
      window = told ?? window;
      questionsLeft = told ? 0 : questionsLeft - 1;
    },

    step: ({ messages, tools, signal, onProgress, onNotice }) =>
      withRetries(signal, () =>
        withIdleTimer(signal, silentMinutes, (watched, heard) =>
          sender.send(
            { model, window, messages, tools },
            { signal: watched, purpose: 'chat', heard, onProgress, onNotice },
          ),
        ),
      ),

    async complete(prompt, { signal, purpose, json }) {
      // vLLM refuses a cap that does not fit in the window beside the prompt.
      const room = Math.floor(window - estimateTokens(prompt) * 1.1);
      const maxTokens = Math.max(MIN_COMPLETION_TOKENS, Math.min(room, MAX_COMPLETION_TOKENS));
      const messages = [{ role: 'user' as const, content: prompt }];
      const ask = { model, window, messages, tools: [], json, maxTokens };
      const { text, reasoning } = await sender.send(ask, { signal, purpose });
      if (text.trim()) return text;
      const what = reasoning ? 'spent its whole reply on thinking' : 'sent an empty reply';
      throw new ModelError('reply', `${model} ${what}. Try again, or choose another model.`);
    },
  };
}
