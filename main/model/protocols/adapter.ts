// What each protocol provides. An adapter only translates: retries, errors and usage are the same for all.
import * as z from 'zod';
import type { TokenUsage } from '../../../shared/usage.ts';
import type { Dialect } from '../dialect.ts';
import type { Message, ToolCall, ToolSpec } from '../types.ts';

export interface Ask {
  model: string;
  window: number;
  messages: Message[];
  /** Empty in a request that stands alone, which has no use for the server's cache. */
  tools: ToolSpec[];
  json?: boolean;
  maxTokens?: number;
}

/** Options that both SDKs take. They keep an SDK from retrying, logging and looking for credentials. */
export interface SdkOptions {
  baseURL: string;
  defaultQuery: Record<string, string>;
  apiKey: string;
  maxRetries: 0;
  timeout: number;
  logLevel: 'off';
  fetch: typeof fetch;
}

/** What one event adds to a reply. */
export interface Piece {
  text?: string;
  reasoning?: string;
  /** Characters that are kept but not shown: a call's arguments, or a signature. */
  unshown?: number;
  /** Why the reply ended, in the server's word. */
  finish?: string;
  usage?: TokenUsage;
  /** Nothing follows, whether or not the server hangs up. */
  last?: boolean;
}

export interface ReplyReader {
  /** Takes a streamed event or a whole reply. Undefined for what is not of this protocol. */
  read(event: unknown): Piece | undefined;
  /** `state` becomes the `data` of the reply's state part. */
  end(): { calls: ToolCall[]; state?: unknown };
}

export interface Adapter<Body = unknown> {
  body(ask: Ask, dialect: Dialect): Body;
  send(options: SdkOptions, body: Body): Promise<Response>;
  reader(): ReplyReader;
}

/** Servers put null, or nothing, in any field. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const text = lenient(z.string());
export const count = lenient(z.number().nonnegative());

/**
 * A reply's blocks in the order that the server made them, since signatures cover that order. The stored blocks
 * only mark where each call was: a call that was never run, or may no longer be sent, is not in `calls`.
 */
export function withCalls<Block extends { type: string }>(
  stored: Block[],
  calls: Block[],
  callType: string,
): Block[] {
  const left = [...calls];
  const blocks = stored.flatMap((block) => {
    if (block.type !== callType) return block;
    const call = left.shift();
    return call ? { ...block, ...call } : [];
  });
  // Servers refuse thinking that leads to nothing.
  while (/thinking|reasoning/.test(blocks.at(-1)?.type ?? '')) blocks.pop();
  return [...blocks, ...left];
}
