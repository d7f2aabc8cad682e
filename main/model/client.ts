import { presetById } from '../../shared/presets.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import type { UsagePurpose } from '../../shared/usage.ts';
import { correctionFor, type Dialect, dialectOf } from './dialect.ts';
import { addressOf, endpointOf } from './endpoint.ts';
import { ModelError } from './errors.ts';
import { exchange } from './exchange.ts';
import { withIdleTimer, withRetries } from './patience.ts';
import { type Ask, requestBody } from './request-body.ts';
import type { Connection, Model, ModelHost, StepReply, StepRequest } from './types.ts';

/** Generous, because thinking counts against the cap. */
const MAX_COMPLETION_TOKENS = 8_000;
const MIN_COMPLETION_TOKENS = 512;

interface Sending extends Partial<Pick<StepRequest, 'onProgress' | 'onNotice'>> {
  signal: AbortSignal;
  purpose: UsagePurpose;
}

/** Makes no request and checks nothing yet. What it learns about the server lasts as long as the model does. */
export function connectModel(connection: Connection, host: ModelHost = {}): Model {
  const { model: name, window } = connection;
  const dialect = dialectOf(presetById(connection.preset));

  /** Sends again, corrected, for as long as each refusal shows something new to correct. */
  async function send(ask: Ask, { signal, purpose, onProgress, onNotice }: Sending): Promise<StepReply> {
    const route = { endpoint: endpointOf(connection), fetch: host.fetch, signal };
    const onUsage = (usage: StepReply['usage']): void => host.onUsage?.(purpose, usage);
    const refused = new Set<string>();
    let body = requestBody(name, ask, dialect);
    for (;;) {
      try {
        return await exchange(route, body, { onProgress, onUsage });
      } catch (error) {
        const refusal = error instanceof ModelError && error.kind !== 'overflow' ? error.refusal : undefined;
        const correction = refusal && correctionFor(refusal, body);
        if (!correction) throw error;
        if (correction.notice && isNews(correction.change, dialect)) onNotice?.(correction.notice);
        Object.assign(dialect, correction.change);
        refused.add(JSON.stringify(body));
        body = requestBody(name, ask, dialect);
        if (refused.has(JSON.stringify(body))) throw error;
      }
    }
  }

  return {
    name,
    window,
    provider: `${name} at ${addressOf(connection.baseUrl) ?? 'no address'}`,

    step: ({ messages, tools, signal, onProgress, onNotice }) =>
      withRetries(signal, () =>
        withIdleTimer(signal, (watched, heard) =>
          send(
            { messages, tools },
            {
              signal: watched,
              purpose: 'chat',
              onNotice,
              onProgress(reply) {
                heard();
                onProgress(reply);
              },
            },
          ),
        ),
      ),

    async complete(prompt, { signal, purpose, json }) {
      // vLLM refuses a cap that does not fit in the window beside the prompt.
      const room = Math.floor(window - estimateTokens(prompt) * 1.1);
      const maxTokens = Math.max(MIN_COMPLETION_TOKENS, Math.min(room, MAX_COMPLETION_TOKENS));
      const messages = [{ role: 'user' as const, content: prompt }];
      const { text, reasoning } = await send({ messages, json, maxTokens }, { signal, purpose });
      if (text.trim()) return text;
      const what = reasoning ? 'spent its whole reply on thinking' : 'sent an empty reply';
      throw new ModelError('reply', `${name} ${what}. Try again, or choose another model.`);
    },
  };
}

/** Two chats can meet the same refusal at once, and only the first is told. */
function isNews(change: Partial<Dialect>, dialect: Dialect): boolean {
  return Object.entries(change).some(([field, value]) => dialect[field as keyof Dialect] !== value);
}
