// How a window is shared out.
import { imagesIn, textIn } from '../../shared/parts.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import type { Message, ToolSpec } from '../model/types.ts';

/** What a chat template adds around each message or call. */
const FRAME_TOKENS = 6;
/** About what servers charge for an image at the size that they scale it down to. */
export const IMAGE_TOKENS = 1_600;
const MIN_ROOM = 400;

export interface Budget {
  window: number;
  /** The system prompt and the tools. */
  fixed: number;
  /** What is left for the history, after a reserve for the reply. */
  room: number;
}

export function budgetOf(window: number, system: string, tools: readonly ToolSpec[]): Budget {
  const reserve = Math.min(Math.floor(window * 0.2), 20_000);
  const fixed = estimateTokens(system) + estimateTokens(JSON.stringify(tools)) + FRAME_TOKENS;
  return { window, fixed, room: Math.max(MIN_ROOM, window - reserve - fixed) };
}

export function tokensOf(messages: readonly Message[]): number {
  let tokens = 0;
  for (const message of messages) {
    tokens += FRAME_TOKENS + estimateTokens(textIn(message.content));
    tokens += IMAGE_TOKENS * imagesIn(message.content).length;
    // Few servers read the reasoning of a reply that called no tool.
    if (message.role !== 'assistant' || !message.calls) continue;
    tokens += estimateTokens(message.reasoning ?? '');
    for (const call of message.calls) tokens += FRAME_TOKENS + estimateTokens(call.name + call.arguments);
  }
  return tokens;
}

/** The results of one step share half the room, or compaction would take them before the model had read them. */
export function resultCap({ window, room }: Budget, calls: number): number {
  return Math.max(150, Math.floor(Math.min(window * 0.15, 12_000, room / 2 / calls)));
}

export function summaryCap({ room }: Budget): number {
  return Math.floor(Math.min(room * 0.2, 4_000));
}

/** A message up to `fits` goes whole, beside a summary. A longer one is cut to `cutTo`, to leave room for work. */
export function messageCap({ room }: Budget): { fits: number; cutTo: number } {
  return { fits: Math.floor(room * 0.75), cutTo: Math.floor(room * 0.55) };
}
