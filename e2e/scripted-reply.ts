// How the scripted provider puts one reply on the wire.
import type { ServerResponse } from 'node:http';
import { setTimeout } from 'node:timers/promises';
import type { SentRequest } from './scripted-request.ts';
import { DONE, pieces, WIRES } from './scripted-wire.ts';

export interface Reply {
  text?: string;
  reasoning?: string;
  /** Where Chat Completions sends the reasoning. By default `reasoning_content`. */
  reasoningIn?: 'reasoning_content' | 'reasoning' | 'reasoning_details' | 'content';
  /** Sent as the protocol's opaque state. */
  signature?: string;
  /** A string in `args` is sent as it is, so it need not be JSON. */
  calls?: { name: string; args: unknown; id?: string }[];
  /** The finish reason. By default `stop`, or `tool_calls` when there are calls. */
  finish?: string;
  /** In the wire's own shape. With `false`, none is reported. By default 100 tokens in and 20 out. */
  usage?: Record<string, unknown> | false;
  /** Ends with no finish reason: `cut` breaks the connection, and `quiet` closes it in good order. */
  drop?: 'cut' | 'quiet';
  /** Leaves the connection open after the stream's last event. */
  keepOpen?: boolean;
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

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export async function sendReply(response: ServerResponse, reply: Reply, request: SentRequest): Promise<void> {
  const plain = reply.status !== undefined || reply.body !== undefined;
  const streams = request.body.stream === true && !reply.whole && !plain;
  if (!streams || !reply.pause?.after) await reply.pause?.until;
  for (const [name, value] of Object.entries(reply.headers ?? {})) response.setHeader(name, value);

  if (streams) await stream(response, reply, request);
  else if (typeof reply.body === 'string') response.writeHead(reply.status ?? 200).end(reply.body);
  else if (plain) sendJson(response, reply.status ?? 200, reply.body ?? {});
  else if (reply.drop) response.destroy();
  else sendJson(response, 200, WIRES[request.protocol](reply, request.body).whole);
}

async function stream(
  response: ServerResponse,
  reply: Reply,
  { protocol, body }: SentRequest,
): Promise<void> {
  const encode = (event: unknown): string => {
    if (typeof event === 'string') return event;
    const name = protocol === 'chat' ? '' : `event: ${(event as { type: string }).type}\n`;
    return `${name}data: ${JSON.stringify(event)}\n\n`;
  };
  const send = (events: unknown[]): void => {
    for (const event of events) response.write(encode(event));
  };
  const end = (events: unknown[]): void => {
    send(events);
    if (!reply.keepOpen) response.end();
  };

  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if (reply.chunks) return end([...reply.chunks, ...(protocol === 'chat' ? [DONE] : [])]);

  const wire = WIRES[protocol](reply, body);
  const { text = '', pause } = reply;
  const pauseAt = pause?.after.length ?? 0;
  send([...wire.opening, ...pieces(text.slice(0, pauseAt)).map(wire.text)]);
  await pause?.until;
  for (const piece of pieces(text.slice(pauseAt))) {
    if (response.destroyed) return;
    send([wire.text(piece)]);
    if (reply.paceMs) await setTimeout(reply.paceMs);
  }
  send(wire.calls);

  if (reply.drop === 'cut') response.write('\n', () => response.socket?.end());
  else end(reply.drop ? [] : wire.closing);
}
