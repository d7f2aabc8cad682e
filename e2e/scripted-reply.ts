// How the scripted provider puts one reply on the wire.
import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';

export interface Reply {
  text?: string;
  reasoning?: string;
  /** A string in `args` is sent as it is, so it need not be JSON. */
  calls?: { name: string; args: unknown; id?: string }[];
  /** The finish reason. By default `stop`, or `tool_calls` when there are calls. */
  finish?: string;
  /** In the wire's own shape. With `false`, none is reported. By default 100 tokens in and 20 out. */
  usage?: Record<string, unknown> | false;
  /** Ends with no finish reason: `cut` breaks the connection, and `quiet` closes it in good order. */
  drop?: 'cut' | 'quiet';
  /** Streamed in place of all the above. Each is one event; a string is written as it is. */
  chunks?: unknown[];
  /** Answers with one JSON body even when asked for a stream. */
  whole?: boolean;
  status?: number;
  headers?: Record<string, string>;
  /** Sent in place of a completion: a string as it is, anything else as JSON. */
  body?: unknown;
  /** The wait after each piece of text. */
  paceMs?: number;
  /** Set by `Script.hold`. */
  pause?: { after: string; until: Promise<void> };
}

const DEFAULT_USAGE = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export async function sendReply(
  response: ServerResponse,
  reply: Reply,
  request: Record<string, unknown>,
): Promise<void> {
  const plain = reply.status !== undefined || reply.body !== undefined;
  const streams = request.stream === true && !reply.whole && !plain;
  if (!streams || !reply.pause?.after) await reply.pause?.until;
  for (const [name, value] of Object.entries(reply.headers ?? {})) response.setHeader(name, value);

  if (streams) await stream(response, reply, request.stream_options !== undefined);
  else if (typeof reply.body === 'string') response.writeHead(reply.status ?? 200).end(reply.body);
  else if (plain) sendJson(response, reply.status ?? 200, reply.body ?? {});
  else if (reply.drop) response.destroy();
  else sendJson(response, 200, completion(reply));
}

async function stream(response: ServerResponse, reply: Reply, withUsage: boolean): Promise<void> {
  const send = (event: unknown): boolean =>
    response.write(typeof event === 'string' ? event : `data: ${JSON.stringify(event)}\n\n`);
  const sendDelta = (delta: unknown, finish: string | null = null): boolean =>
    send({ object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason: finish }] });

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (reply.chunks) {
    for (const chunk of reply.chunks) send(chunk);
    response.end('data: [DONE]\n\n');
    return;
  }

  const { text = '', reasoning = '', pause } = reply;
  const pauseAt = pause?.after.length ?? 0;
  sendDelta({ role: 'assistant', content: '' });
  for (const piece of pieces(reasoning)) sendDelta({ reasoning_content: piece });
  for (const piece of pieces(text.slice(0, pauseAt))) sendDelta({ content: piece });
  await pause?.until;
  for (const piece of pieces(text.slice(pauseAt))) {
    if (response.destroyed) return;
    sendDelta({ content: piece });
    if (reply.paceMs) await setTimeout(reply.paceMs);
  }
  for (const [index, call] of wireCalls(reply).entries()) {
    sendDelta({ tool_calls: [{ ...call, index, function: { name: call.function.name, arguments: '' } }] });
    for (const piece of pieces(call.function.arguments)) {
      sendDelta({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
  }

  if (reply.drop === 'cut') response.write('\n', () => response.socket?.end());
  else if (reply.drop === 'quiet') response.end();
  else {
    sendDelta({}, finishOf(reply));
    if (withUsage && reply.usage !== false) send({ choices: [], usage: reply.usage ?? DEFAULT_USAGE });
    response.end('data: [DONE]\n\n');
  }
}

function completion(reply: Reply): unknown {
  const message = {
    role: 'assistant',
    content: reply.text ?? null,
    reasoning_content: reply.reasoning,
    tool_calls: reply.calls && wireCalls(reply),
  };
  return {
    object: 'chat.completion',
    choices: [{ index: 0, message, finish_reason: finishOf(reply) }],
    usage: reply.usage === false ? undefined : (reply.usage ?? DEFAULT_USAGE),
  };
}

function wireCalls({ calls = [] }: Reply) {
  return calls.map(({ name, args, id = `call_${randomUUID().slice(0, 8)}` }) => ({
    id,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
}

function finishOf(reply: Reply): string {
  return reply.finish ?? (reply.calls?.length ? 'tool_calls' : 'stop');
}

/** Small pieces, as tokens are, but never so many that a long text slows a test. */
function pieces(text: string): string[] {
  const size = Math.max(6, Math.ceil(text.length / 200));
  return text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
}
