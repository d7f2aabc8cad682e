// One request, and its reply put together.
import type { TokenUsage } from '../../shared/usage.ts';
import { errorFor } from './diagnosis.ts';
import type { Endpoint } from './endpoint.ts';
import { ModelError } from './errors.ts';
import type { Adapter } from './protocols/adapter.ts';
import { ReplyText } from './thinking.ts';
import { withDistinctIds } from './tool-calls.ts';
import { dropped, eventsOf, notThisProtocol, type Route, sendBySdk } from './transport.ts';
import type { StepReply, StepRequest } from './types.ts';

/** Text, reasoning and calls together. About twice the longest reply that a hosted model can give. */
export const MAX_REPLY_LENGTH = 1024 * 1024;

interface Exchange {
  adapter: Adapter;
  body: unknown;
  /** Goes into the reply's state. */
  origin: string;
  onProgress?: StepRequest['onProgress'];
  /** Called once if the server began to answer or the request was stopped: those tokens may have been spent. */
  onUsage(usage: TokenUsage | undefined): void;
}

export async function exchange(
  route: Route,
  { adapter, body, origin, onProgress, onUsage }: Exchange,
): Promise<StepReply> {
  const { endpoint, signal } = route;
  const reader = adapter.reader();
  const reply = new ReplyText();
  let length = 0;
  let finish: string | undefined;
  let usage: TokenUsage | undefined;
  let answered = false;
  let foreign = false;

  signal.throwIfAborted();
  try {
    const response = await sendBySdk(route, (options) => adapter.send(options, body));
    for await (const event of eventsOf(response, route)) {
      const piece = reader.read(event);
      foreign ||= !piece;
      if (!piece) continue;
      answered = true;
      const { text = '', reasoning = '', unshown = 0 } = piece;
      const room = MAX_REPLY_LENGTH - length;
      length += text.length + reasoning.length + unshown;
      if (reasoning) reply.addReasoning(reasoning.slice(0, room));
      if (text) reply.addText(text.slice(0, room));
      if (text || reasoning) onProgress?.({ text: reply.text, reasoning: reply.reasoning });
      // No request has zero tokens in it, so zero is a server's way of not saying.
      if (piece.usage?.input) usage = piece.usage;
      if (length > MAX_REPLY_LENGTH) break;
      finish = piece.finish ?? finish;
      if (piece.last) break;
    }
  } catch (error) {
    // Sending it again, as it is or corrected, would show the start of the reply twice.
    const begun = reply.text || reply.reasoning;
    const failure =
      begun && error instanceof ModelError && error.refusal ? new ModelError('reply', error.message) : error;
    // After the finish reason only the usage is still to come, and the reply is good without it.
    if (!finish) throw failure;
  } finally {
    if (answered || signal.aborted) onUsage(usage);
  }

  signal.throwIfAborted();
  if (foreign && !answered) throw notThisProtocol(endpoint);
  if (length > MAX_REPLY_LENGTH) {
    throw new ModelError(
      'reply',
      `The reply was cut off at Tacit's limit of a million characters: ${endpoint.model} may be repeating itself. Retry, or ask for less at a time.`,
    );
  }
  const truncated = wasTruncated(finish, endpoint);
  reply.end();
  const { text, reasoning } = reply;
  const { calls, state: data } = reader.end();
  // The last call of a truncated reply may be cut short and still parse, so none is run.
  if (truncated) return { text, reasoning, calls: [], truncated, usage };
  // Reasoning and call ids also belong to their server, so the origin is kept even with no data.
  const state = data || reasoning || calls.length > 0 ? { type: 'state' as const, origin, data } : undefined;
  return { text, reasoning, calls: withDistinctIds(calls), state, truncated, usage };
}

/** Finish reasons are an open set. Throws for those that mean failure; an unknown one is a normal end. */
function wasTruncated(finish: string | undefined, endpoint: Endpoint): boolean {
  if (!finish) throw dropped(endpoint);
  if (/context/i.test(finish)) throw errorFor('overflow', endpoint);
  if (/filter|sensitive|safety|prohibited|refusal/i.test(finish)) throw errorFor('filter', endpoint);
  if (/error|abort|cancel|fail|insufficient|malformed|timeout/i.test(finish)) {
    throw new ModelError('reply', `${endpoint.address} broke off the reply (${finish}). Retry to ask again.`);
  }
  return /length|max_(output_)?tokens/i.test(finish);
}
