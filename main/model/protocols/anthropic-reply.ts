// Anthropic's Messages API: the reply, from streamed events or one message.
import * as z from 'zod';
import type { TokenUsage } from '../../../shared/usage.ts';
import { count, lenient, type Piece, type ReplyReader, text } from './adapter.ts';

const block = z.looseObject({
  type: z.string(),
  id: text,
  name: text,
  text,
  thinking: text,
  signature: text,
});
type Block = z.infer<typeof block>;
export const blocks = z.array(block);

const usage = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  output_tokens_details: lenient(z.object({ thinking_tokens: count })),
});
type Usage = z.infer<typeof usage>;

const event = z.object({
  type: z.string().regex(/^(message|content_block|ping)/),
  index: count,
  message: lenient(z.object({ usage: lenient(usage) })),
  content: lenient(blocks),
  content_block: lenient(block),
  delta: lenient(z.object({ text, thinking: text, signature: text, partial_json: text, stop_reason: text })),
  stop_reason: text,
  usage: lenient(usage),
});

export function anthropicReader(): ReplyReader {
  const content = new Map<number, { block: Block; json: string }>();
  const counted: Usage = {};

  function start(started: Block[], index = content.size): Piece {
    for (const [offset, block] of started.entries()) content.set(index + offset, { block, json: '' });
    const joined = (field: 'text' | 'thinking'): string => started.map((one) => one[field] ?? '').join('');
    return { text: joined('text'), reasoning: joined('thinking'), unshown: started.length };
  }

  /** The first event counts the input and a later one the output, each with nothing in the other's fields. */
  function tally(sent: Usage | undefined): TokenUsage {
    Object.assign(counted, Object.fromEntries(Object.entries(sent ?? {}).filter(([, value]) => value)));
    const cached = counted.cache_read_input_tokens ?? 0;
    return {
      input: (counted.input_tokens ?? 0) + cached + (counted.cache_creation_input_tokens ?? 0),
      output: counted.output_tokens ?? 0,
      cached,
      reasoning: counted.output_tokens_details?.thinking_tokens ?? 0,
    };
  }

  return {
    read(data) {
      const sent = event.safeParse(data).data;
      if (!sent) return undefined;
      const { delta = {} } = sent;
      switch (sent.type) {
        case 'message':
          return {
            ...start(sent.content ?? []),
            finish: sent.stop_reason ?? 'end_turn',
            usage: tally(sent.usage),
          };
        case 'message_start':
          return { usage: tally(sent.message?.usage) };
        case 'content_block_start':
          return start(sent.content_block ? [sent.content_block] : [], sent.index);
        case 'content_block_delta': {
          const open = content.get(sent.index ?? content.size - 1);
          if (!open) return {};
          open.json += delta.partial_json ?? '';
          for (const field of ['text', 'thinking', 'signature'] as const) {
            if (delta[field]) open.block[field] = (open.block[field] ?? '') + delta[field];
          }
          const unshown = (delta.partial_json ?? delta.signature)?.length;
          return { text: delta.text, reasoning: delta.thinking, unshown };
        }
        case 'message_delta':
          return { finish: delta.stop_reason, usage: tally(sent.usage) };
        default:
          return { last: sent.type === 'message_stop' };
      }
    },

    end() {
      const all = [...content.values()];
      const calls = all
        .filter(({ block }) => block.type === 'tool_use' && block.name)
        .map(({ block: { id = '', name = '', input = {} }, json }) => ({
          id,
          name,
          arguments: json || JSON.stringify(input),
        }));
      const state = all
        .filter(({ block }) => block.type !== 'text' || block.text?.trim())
        .map(({ block }) => (block.type === 'tool_use' ? { type: block.type } : block));
      return { calls, state: state.some(({ type }) => type.endsWith('thinking')) ? state : undefined };
    },
  };
}
