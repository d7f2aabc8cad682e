// How a window is shared out.
import { contentOf, imagesIn, textIn } from '../../shared/parts.ts';
import { estimateTokens } from '../../shared/tokens.ts';
import type { Message, ToolSpec } from '../model/types.ts';

/** What a chat template adds around each message or call. */
const FRAME_TOKENS = 6;
/** About what servers charge for an image at the size that they scale it down to. */
export const IMAGE_TOKENS = 1_600;
const MIN_ROOM = 400;
/** Anthropic takes only small images in a request with more than 20, and Gemini takes a request of 20 MB. */
const MAX_IMAGES = 20;
const MAX_IMAGE_CHARACTERS = 16_000_000;
const IMAGE_LEFT_OUT = '[An image was left out here, to make room.]';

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

/** Keeps the newest images that fit in a request and in half the room, and always one. */
export function withImagesThatFit(messages: Message[], { room }: Budget): Message[] {
  let places = Math.max(1, Math.min(MAX_IMAGES, Math.floor(room / 2 / IMAGE_TOKENS)));
  let characters = MAX_IMAGE_CHARACTERS;
  const fitted = messages.toReversed().map((message) => {
    if (message.role !== 'user' && message.role !== 'tool') return message;
    const images = imagesIn(message.content);
    const kept = images.filter(({ data }) => {
      places -= 1;
      characters -= data.length;
      return places >= 0 && characters >= 0;
    });
    if (kept.length === images.length) return message;
    return { ...message, content: contentOf(`${textIn(message.content)}\n\n${IMAGE_LEFT_OUT}`.trim(), kept) };
  });
  return fitted.reverse();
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
