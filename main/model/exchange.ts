// One request, and its reply put together.
import type { TokenUsage } from '../../shared/usage.ts';
import { type CallDelta, readChunk } from './chunk.ts';
import { wrongAddress } from './diagnosis.ts';
import { ModelError } from './errors.ts';
import { splitThinking } from './thinking.ts';
import { assembleCalls } from './tool-calls.ts';
import type { RequestBody, Route } from './transport.ts';
import type { StepReply, StepRequest } from './types.ts';

interface Listener {
  /** Called for each chunk that holds any of the reply, tool calls included. */
  onProgress?: StepRequest['onProgress'];
  /** Called once if the server began to answer, however that ended: those tokens were spent. */
  onUsage(usage: TokenUsage | undefined): void;
}

export async function exchange(route: Route, body: RequestBody, listener: Listener): Promise<StepReply> {
  const { requestCompletion } = await import('./transport.ts');
  const deltas: CallDelta[] = [];
  let content = '';
  let reasoning = '';
  let finish: string | undefined;
  let usage: TokenUsage | undefined;
  let answered = false;
  let foreign = false;

  const soFar = (complete: boolean): { text: string; reasoning: string } =>
    reasoning ? { text: content, reasoning } : splitThinking(content, complete);

  try {
    for await (const data of requestCompletion(route, body)) {
      const chunk = readChunk(data);
      foreign ||= !chunk;
      if (!chunk) continue;
      answered = true;
      content += chunk.content;
      reasoning += chunk.reasoning;
      deltas.push(...chunk.calls);
      finish = chunk.finish ?? finish;
      usage = chunk.usage ?? usage;
      if (chunk.content || chunk.reasoning || chunk.calls.length > 0) listener.onProgress?.(soFar(false));
    }
  } catch (error) {
    // After the finish reason only the usage is still to come, and the reply is good without it.
    if (!finish) throw error;
  } finally {
    if (answered) listener.onUsage(usage);
  }

  // The package ends an aborted stream as it ends a finished one.
  route.signal.throwIfAborted();
  if (foreign && !answered) throw new ModelError('setup', wrongAddress(route.endpoint.address));
  const truncated = wasTruncated(finish, route.endpoint.address);
  // The last call of a truncated reply may be cut short and still parse, so none is run.
  return { ...soFar(true), calls: truncated ? [] : assembleCalls(deltas), truncated, usage };
}

/** Finish reasons are an open set. Throws for those that mean failure; an unknown one is a normal end. */
function wasTruncated(finish: string | undefined, address: string): boolean {
  if (!finish) {
    throw new ModelError(
      'reply',
      `${address} dropped the connection before the reply was finished. Retry to ask again.`,
    );
  }
  if (/context/i.test(finish)) {
    throw new ModelError(
      'overflow',
      "The request is too long for the model. Set its window to the server's real one.",
    );
  }
  if (/filter|sensitive|safety|prohibited/i.test(finish)) {
    throw new ModelError(
      'reply',
      `The content filter at ${address} stopped the reply. Reword the message, or choose another model.`,
    );
  }
  if (/error|abort|cancel|fail|insufficient|malformed|timeout/i.test(finish)) {
    throw new ModelError('reply', `${address} broke off the reply (${finish}). Retry to ask again.`);
  }
  return /length|max_tokens/i.test(finish);
}
