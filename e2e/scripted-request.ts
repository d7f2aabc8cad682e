// A request to the scripted provider, read the same way whatever its protocol.
import type { IncomingHttpHeaders } from 'node:http';
import type { Protocol } from '../shared/presets.ts';

/** As Chat Completions sends it. */
interface SentMessage {
  role: string;
  content: string | null;
  reasoning_content?: string;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string }; [field: string]: unknown }[];
  [field: string]: unknown;
}

/** A part of a message, a block or an input item. */
export interface Block {
  type?: string;
  role?: string;
  text?: string;
  content?: string | Block[] | null;
  output?: string | Block[];
  [field: string]: unknown;
}

export interface SentRequest {
  protocol: Protocol;
  headers: IncomingHttpHeaders;
  /** As it was sent. The named fields have the types of Chat Completions. */
  body: { messages: SentMessage[]; tools?: { function: { name: string } }[]; [field: string]: unknown };
  /** Every message and every part in one, outermost first. */
  blocks: Block[];
  /** The content of every message, joined. */
  text: string;
  system: string;
  /** The content of the last message. */
  latest: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The base64 of each image. */
  images: string[];
  /** The client hung up before the reply was over. */
  abandoned: boolean;
}

export function readRequest(protocol: Protocol, headers: IncomingHttpHeaders, json: string): SentRequest {
  const body = JSON.parse(json);
  const system = body.instructions ?? body.system;
  const messages: Block[] = [
    ...(system ? [{ role: 'system', content: system }] : []),
    ...(body.input ?? body.messages),
  ];
  const tools: { name: string; function?: { name: string } }[] = body.tools ?? [];
  return {
    protocol,
    headers,
    body,
    blocks: messages.flatMap(blocksIn),
    text: messages.map(textOf).join('\n'),
    system: textOf(messages.find((message) => message.role === 'system')),
    latest: textOf(messages.at(-1)),
    tools: tools.map((tool) => tool.function?.name ?? tool.name),
    images: [...json.matchAll(/(?:;base64,|"media_type":"image\/\w+","data":")([^"]*)/g)].map(
      ([, data = '']) => data,
    ),
    abandoned: false,
  };
}

function blocksIn(block: Block): Block[] {
  const inside = block.content ?? block.output;
  return [block, ...(Array.isArray(inside) ? inside.flatMap(blocksIn) : [])];
}

function textOf(block: Block = {}): string {
  const inside = block.text ?? block.content ?? block.output ?? '';
  return typeof inside === 'string' ? inside : inside.map(textOf).filter(Boolean).join('\n');
}
