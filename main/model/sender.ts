// Sends a request in the server's protocol, and again, corrected, for as long as each refusal shows something new.
import { type Part, partsOf } from '../../shared/parts.ts';
import type { Protocol } from '../../shared/presets.ts';
import type { UsagePurpose } from '../../shared/usage.ts';
import { type Correction, correctionsFor } from './corrections.ts';
import { type Dialect, dialectOf } from './dialect.ts';
import { endpointOf } from './endpoint.ts';
import { ModelError } from './errors.ts';
import { exchange } from './exchange.ts';
import { messagesFor } from './messages.ts';
import type { Adapter, Ask } from './protocols/adapter.ts';
import type { Connection, ModelHost, StepReply, StepRequest } from './types.ts';

/** Each brings its SDK, so it is loaded only when a request needs it. */
const ADAPTERS: Record<Protocol, () => Promise<{ adapter: Adapter }>> = {
  chat: () => import('./protocols/chat.ts'),
  responses: () => import('./protocols/responses.ts'),
  anthropic: () => import('./protocols/anthropic.ts'),
};

interface Sending extends Partial<Pick<StepRequest, 'onProgress' | 'onNotice'>> {
  signal: AbortSignal;
  purpose: UsagePurpose;
  heard?(): void;
}

interface Prepared {
  dialect: Dialect;
  adapter: Adapter;
  origin: string;
  body: unknown;
}

export class Sender {
  readonly #connection: Connection;
  readonly #host: ModelHost;
  readonly #dialect: Dialect;
  readonly #refusedParts = new WeakSet<Part>();

  constructor(connection: Connection, host: ModelHost) {
    this.#connection = connection;
    this.#host = host;
    this.#dialect = dialectOf(connection);
  }

  async send(ask: Ask, { signal, purpose, heard, onProgress, onNotice }: Sending): Promise<StepReply> {
    const onUsage = (usage: StepReply['usage']): void => this.#host.onUsage?.(purpose, usage);
    const refused = new Set<string>();
    for (;;) {
      const sent = await this.#prepare(ask, { ...this.#dialect });
      const endpoint = endpointOf({ ...this.#connection, protocol: sent.dialect.protocol });
      try {
        return await exchange(
          { endpoint, fetch: this.#host.fetch, signal, heard },
          { ...sent, onProgress, onUsage },
        );
      } catch (error) {
        refused.add(identityOf(sent));
        const correction = await this.#correctionFor(error, ask, sent, refused);
        if (!correction) throw error;
        if (correction.notice && this.#isNews(correction)) onNotice?.(`${ask.model} ${correction.notice}`);
        Object.assign(this.#dialect, correction.change);
        for (const part of ask.messages.flatMap(({ content }) => partsOf<Part>(content))) {
          if (part.type === correction.leaveOut) this.#refusedParts.add(part);
        }
      }
    }
  }

  async #prepare(ask: Ask, dialect: Dialect, leaveOut?: Correction['leaveOut']): Promise<Prepared> {
    const { adapter } = await ADAPTERS[dialect.protocol]();
    const origin = `${dialect.protocol} ${ask.model} at ${endpointOf(this.#connection).address}`;
    const refuses = (part: Part): boolean => part.type === leaveOut || this.#refusedParts.has(part);
    const messages = messagesFor(ask.messages, { origin, dialect, refuses });
    // Thinking counts against an output cap, so a capped request takes only an effort that shortens it.
    const effort =
      !ask.maxTokens || /none|minimal|low/.test(dialect.effort ?? '') ? dialect.effort : undefined;
    const body = adapter.body(
      { ...ask, messages, tools: dialect.tools ? ask.tools : [] },
      { ...dialect, effort },
    );
    return { dialect, adapter, origin, body };
  }

  /** The first that changes the request, unless that leads back to one which was refused. */
  async #correctionFor(
    error: unknown,
    ask: Ask,
    sent: Prepared,
    refused: Set<string>,
  ): Promise<Correction | undefined> {
    if (!(error instanceof ModelError) || !error.refusal) return undefined;
    for (const correction of correctionsFor(error.refusal, sent.dialect)) {
      const next = identityOf(
        await this.#prepare(ask, { ...sent.dialect, ...correction.change }, correction.leaveOut),
      );
      if (next !== identityOf(sent)) return refused.has(next) ? undefined : correction;
    }
    return undefined;
  }

  /** Two chats can meet the same refusal at once, and only the first is told. */
  #isNews({ change }: Correction): boolean {
    return (
      !change ||
      Object.entries(change).some(([field, value]) => this.#dialect[field as keyof Dialect] !== value)
    );
  }
}

/** A request that pointed to Responses is worth sending again once that is known to be absent: it gets another correction. */
function identityOf({ dialect, body }: Prepared): string {
  return JSON.stringify([dialect.protocol, dialect.responses, body]);
}
